import { expect, test } from "vitest";
import { desk } from "./launch.ts";

test("calibrates from the photos that render writes, with the command that it suggests", async () => {
  const { write, launch } = desk();
  const corners = [
    [70, 40],
    [410, 45],
    [440, 330],
    [40, 320],
  ];
  const machine = {
    name: "small",
    bedMm: [120, 100, 50],
    gridPx: 240,
    recoater: { direction: "+x" },
    gasFlow: "-y",
    camera: { widthPx: 480, heightPx: 360, corners, distortion: 0.05 },
  };
  write("job.json", JSON.stringify({ machine, parts: [{ shape: "box", sizeMm: [9, 9, 1] }] }));
  const { stdout } = await launch("render", "job.json", "--calibration", "--out", "photos").done;
  const suggested = /bedtwin (calibrate .*)/.exec(stdout)[1].split(" ");
  const { calibration, plate } = JSON.parse((await launch(...suggested, "--json").done).stdout);
  expect(calibration.corners.flat()).toEqual(corners.flat().map((at) => expect.closeTo(at, 0)));
  expect(plate.holeDiameterMm).toBeCloseTo(12, 0);
});
