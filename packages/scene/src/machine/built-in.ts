import { type Machine, machineSchema } from "./machine.ts";

export const MACHINES: Readonly<Record<"eos-m290" | "jsj100", Machine>> = {
  "eos-m290": machineSchema.parse({
    name: "eos-m290",
    bedMm: [250, 250, 325],
    gridPx: 750,
    recoater: { direction: "-x" },
    gasFlow: "-y",
    camera: {
      widthPx: 1280,
      heightPx: 1024,
      corners: [
        [232, 118],
        [1052, 112],
        [1128, 922],
        [158, 930],
      ],
      distortion: 0.02,
    },
  }),
  jsj100: machineSchema.parse({
    name: "jsj100",
    bedMm: [250, 250, 300],
    gridPx: 1400,
    recoater: { direction: "+x" },
    gasFlow: "-y",
    camera: {
      widthPx: 3088,
      heightPx: 2064,
      corners: [
        [742, 262],
        [2338, 270],
        [2566, 1838],
        [520, 1826],
      ],
      distortion: 0.03,
    },
  }),
};
