import { bedtwin } from "./bedtwin.ts";
import { singleScaleSqueezeNet, squeezeNet } from "./squeezenet.ts";
import { xceptionUNet } from "./xception-unet.ts";

/** A new network is a file in this folder, named here. */
export const NETWORKS = {
  bedtwin,
  "xception-unet": xceptionUNet,
  squeezenet: squeezeNet,
  "squeezenet-single": singleScaleSqueezeNet,
};
export type NetworkName = keyof typeof NETWORKS;
