import { bedtwin } from "./bedtwin.ts";
import { xceptionUNet } from "./xception-unet.ts";

/** A new network is a file in this folder, named here. */
export const NETWORKS = { bedtwin, "xception-unet": xceptionUNet };
export type NetworkName = keyof typeof NETWORKS;
