import { describe, expect, it } from "vitest";
import {
  bedToImage,
  binImage,
  cameraView,
  gridOf,
  imageToBed,
  InputError,
  MACHINES,
  Rectifier,
} from "../src/index.ts";

const draw = (width, height, greyAt) => ({
  width,
  height,
  data: Uint8Array.from({ length: width * height }, (_, at) => greyAt(at % width, Math.floor(at / width))),
});

const overhead = (width, height) => ({
  widthPx: width,
  heightPx: height,
  corners: [
    [0, 0],
    [width, 0],
    [width, height],
    [0, height],
  ],
  distortion: 0,
});

describe("Rectifier", () => {
  const { camera } = MACHINES["eos-m290"];
  const grid = gridOf(MACHINES["eos-m290"]);

  it("returns a frame that is already the bed unchanged, to its last pixel", () => {
    const image = draw(37, 21, (x, y) => (x * 37 + y * 11) % 60);
    const rectifier = new Rectifier(overhead(37, 21), { width: 37, height: 21, mmPerPx: 1 });
    expect(rectifier.rectify(image)).toEqual(image);
  });

  it("reads each pixel from where the calibration puts it, to a twentieth of a pixel", () => {
    const wave = (x, y) => 128 + 50 * Math.sin(x / 5) + 50 * Math.sin(y / 5);
    const bed = new Rectifier(camera, grid).rectify(
      draw(1280, 1024, (x, y) => Math.round(wave(x + 0.5, y + 0.5))),
    );
    const project = bedToImage(camera);
    const at = new Float64Array(2);
    let worst = 0;
    for (let index = 0; index < bed.data.length; index += 7) {
      project(((index % 750) + 0.5) / 750, (Math.floor(index / 750) + 0.5) / 750, at);
      worst = Math.max(worst, Math.abs(bed.data[index] - wave(at[0], at[1])));
    }
    // Two roundings, the wave's curve between pixels, and a slope of up to 10 greys a pixel.
    expect(worst).toBeLessThan(2);
  });

  it("averages a much finer frame, so that a thin line counts wherever it lies", () => {
    const rectifier = new Rectifier(overhead(96, 96), { width: 16, height: 16, mmPerPx: 1 });
    for (let line = 30; line < 36; line++) {
      const bed = rectifier.rectify(draw(96, 96, (_, y) => (y === line ? 40 : 100)));
      expect([4, 5, 6].map((row) => bed.data[row * 16 + 8])).toEqual([100, 90, 100]);
    }
  });

  it("repeats the frame's edge where the bed is out of view", () => {
    const calibration = {
      ...overhead(32, 32),
      corners: [
        [-32, 0],
        [64, 0],
        [64, 32],
        [-32, 32],
      ],
    };
    const bed = new Rectifier(calibration, { width: 96, height: 32, mmPerPx: 1 }).rectify(
      draw(32, 32, (x) => 10 + x),
    );
    expect([0, 31, 40, 64, 95].map((column) => bed.data[5 * 96 + column])).toEqual([10, 10, 18, 41, 41]);
  });

  it("refuses a frame of another size, naming both", () => {
    const rectify = () => new Rectifier(camera, grid).rectify(draw(640, 512, () => 0));
    expect(rectify).toThrow(InputError);
    expect(rectify).toThrow(/640×512.*1280×1024/);
  });

  it("undoes cameraView", () => {
    const bed = draw(750, 750, (x, y) => Math.round(128 + 60 * Math.sin(x / 9) * Math.cos(y / 13)));
    const raw = { width: 1280, height: 1024, data: cameraView(camera, grid).resample(bed.data) };
    const { data } = new Rectifier(camera, grid).rectify(raw);
    expect(
      data.reduce((worst, grey, at) => Math.max(worst, Math.abs(grey - bed.data[at])), 0),
    ).toBeLessThanOrEqual(2);
  });
});

it.each(Object.values(MACHINES))(
  "$name's calibration puts the bed's corners where it says, both ways",
  ({ camera }) => {
    const out = new Float64Array(2);
    for (const [index, [u, v]] of [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ].entries()) {
      const [x, y] = camera.corners[index];
      bedToImage(camera)(u, v, out);
      expect([...out]).toEqual([expect.closeTo(x, 6), expect.closeTo(y, 6)]);
      imageToBed(camera)(x, y, out);
      expect([...out]).toEqual([expect.closeTo(u, 6), expect.closeTo(v, 6)]);
    }
  },
);

it.each([
  [2, 23, 9],
  [2, 24, 10],
  [3, 22, 10],
  [5, 3, 3],
  [257, 260, 260],
  [258, 260, 260],
])("averages squares of %i in a frame of %i by %i", (side, width, height) => {
  const greyAt = (x, y) => (x < 4 ? 255 : (x * 89 + y * y * 31) % 256);
  const meanAt = (column, row) => {
    const [left, top] = [column * side, row * side];
    const [across, down] = [Math.min(side, width - left), Math.min(side, height - top)];
    const { data } = draw(across, down, (x, y) => greyAt(left + x, top + y));
    return Math.round(data.reduce((sum, grey) => sum + grey, 0) / data.length);
  };
  const means = draw(Math.ceil(width / side), Math.ceil(height / side), meanAt);
  expect(binImage(draw(width, height, greyAt), side)).toEqual(means);
});

it.each([
  ["inside the frame", [61, 43, 139, 47, 147, 121, 55, 117]],
  ["across its edges", [120, -20, 230, -10, 240, 110, 110, 100]],
  ["beyond it", [300, 200, 380, 200, 380, 280, 300, 280]],
])("reads no square that it has not averaged, of a bed %s", (_, numbers) => {
  const corners = [0, 2, 4, 6].map((at) => numbers.slice(at, at + 2));
  const calibration = { widthPx: 201, heightPx: 163, corners, distortion: 0 };
  const rectifier = new Rectifier(calibration, { width: 37, height: 37, mmPerPx: 1 });
  expect(new Set(rectifier.rectify(draw(201, 163, () => 200)).data)).toEqual(new Set([200]));
});
