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
    look: {
      light: {
        patches: [
          { at: [178, 135], sizeMm: [46, 125], gain: 1.08, edgeMm: 8 },
          { at: [125, 5], sizeMm: [400, 44], gain: 0.94, edgeMm: 5 },
          { at: [192, 20], sizeMm: [26, 70], gain: 0.94, edgeMm: 16 },
          { shape: "ellipse", at: [205, 250], sizeMm: [60, 56], gain: 0.88, edgeMm: 24 },
          { shape: "ellipse", at: [120, 200], sizeMm: [220, 130], gain: 1.06, edgeMm: 90 },
        ],
      },
      chamber: { dirt: 2, pattern: 3 },
      sensor: { noise: 0.6, shotNoise: 1.26 },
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
    look: {
      light: {
        lamps: [
          { azimuthDeg: 165, elevationDeg: 22, falloff: 0.4 },
          { azimuthDeg: 60, elevationDeg: 40, falloff: 0.2 },
        ],
        vignette: 0.35,
      },
      powder: { grey: 115, grain: 0.025, grainMm: 0.12, relief: 1.5 },
      melt: { brightness: 1.5, stripeMm: 5, sparkleMm: 0.1 },
      chamber: { dirt: 3, boltHoles: 0.04 },
      sensor: { noise: 0.9, shotNoise: 1.88 },
    },
  }),
};
