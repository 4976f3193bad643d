import { calibrate } from "@bedtwin/monitor";
import { bedToImage, MACHINES } from "@bedtwin/scene";
import { CalibrationPhotos } from "@bedtwin/synth-data";
import { expect, it } from "vitest";
import { worstErrorMm } from "../../monitor/test/pinhole.ts";

const wideAngle = {
  ...MACHINES["eos-m290"],
  bedMm: [160, 120, 100],
  camera: {
    widthPx: 800,
    heightPx: 600,
    corners: [
      [150, 90],
      [670, 60],
      [740, 520],
      [80, 540],
    ],
    distortion: 0.12,
    higherDistortion: [0.03, -0.01],
    axisOffsetPx: [18, -12],
  },
};

it.each([
  ["jsj100", 1, MACHINES.jsj100],
  ["a wide-angle camera", 2, wideAngle],
  ["a wide-angle camera", 3, wideAngle],
])("calibrates %s from the twin's photos of seed %i to within 0.1 mm", async (_, seed, machine) => {
  const twin = new CalibrationPhotos(machine, seed);
  const frames = [twin.plate(), ...[1, 2, 3, 4, 5].map((number) => twin.board(number))];
  const photos = frames.map(({ image }, at) => ({ file: `${at}`, read: async () => image }));
  const bedMm = machine.bedMm.slice(0, 2);
  const { calibration, skipped } = await calibrate(photos, { bedMm, holeInsetMm: [12, 12] });
  const truth = bedToImage(machine.camera);
  const out = new Float64Array(2);
  expect(skipped).toEqual([]);
  expect(worstErrorMm(calibration, (u, v) => (truth(u, v, out), out), bedMm)).toBeLessThan(0.1);
});
