import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { imageToBed, wholeFrame } from "@bedtwin/scene";
import fc from "fast-check";
import sharp from "sharp";
import { afterAll, expect, test } from "vitest";
import { readSettings } from "../src/pipeline/config.ts";
import { proposeSetup, writeConfig } from "../src/setup/index.ts";
import { findRoundBed } from "../src/setup/round-bed.ts";
import { logImage } from "../src/setup/downscale.ts";
import { axisOfStreaks } from "../src/setup/streak-axis.ts";
import { findWalledBed } from "../src/setup/walled-bed.ts";

const root = mkdtempSync(join(tmpdir(), "bedtwin-setup-"));
afterAll(() => rmSync(root, { recursive: true }));
const [width, height] = [240, 200];

/** Under a lamp that fades to one side, with a sensor's noise. */
function photo(greyAt) {
  let seed = 7;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const data = Uint8Array.from({ length: width * height }, (_, at) => {
    const [x, y] = [(at % width) + 0.5, Math.floor(at / width) + 0.5];
    return greyAt(x, y) * (0.8 + (0.3 * x) / width) + 2 * (random() - random());
  });
  return { width, height, data };
}
const farthest = (found, drawn) =>
  Math.max(...found.flat().map((value, at) => Math.abs(value - drawn.flat()[at])));
const offset = fc.integer({ min: 12, max: 40 });

test("a bed between light or dark walls is found, however it is skewed, and is not called round", () => {
  const property = fc.property(
    fc.array(offset, { minLength: 8, maxLength: 8 }),
    fc.constantFrom(40, 215),
    (by, wall) => {
      const corners = [
        [by[0], by[1]],
        [width - by[2], by[3]],
        [width - by[4], height - by[5]],
        [by[6], height - by[7]],
      ];
      const [toBed, place] = [imageToBed({ ...wholeFrame({ width, height }), corners }), new Float64Array(2)];
      const image = logImage(
        photo((x, y) => (toBed(x, y, place), place.every((share) => share > 0 && share < 1) ? 128 : wall)),
      );
      expect(farthest(findWalledBed(image).corners, corners)).toBeLessThan(3);
      expect(findRoundBed(image)).toBeUndefined();
    },
  );
  fc.assert(property, { seed: 2, numRuns: 8 });
});

test("a round bed is found, flattened or not", () => {
  const property = fc.property(offset, offset, fc.constantFrom(90, 160), (side, top, floor) => {
    const box = [
      [side, top],
      [width - 20, top],
      [width - 20, height - 15],
      [side, height - 15],
    ];
    const [x0, y0] = [(side + width - 20) / 2, (top + height - 15) / 2];
    const image = photo((x, y) =>
      Math.hypot((x - x0) / (x0 - side), (y - y0) / (y0 - top)) < 1 ? 128 : floor,
    );
    expect(farthest(findRoundBed(logImage(image)), box)).toBeLessThan(3);
  });
  fc.assert(property, { seed: 2, numRuns: 5 });
});

test.each([
  ["a streak along the rows", (x, y) => (Math.abs(y - 80) < 1.5 ? 118 : 128), "x"],
  ["a streak along the columns", (x) => (Math.abs(x - 150) < 1.5 ? 118 : 128), "y"],
  ["the ripple of a hopping blade", (x) => 128 + 6 * Math.sin(x / 1.5), undefined],
  ["a row of parts", (x, y) => (Math.abs(y - 80) < 3 && x > 100 ? 220 : 128), undefined],
])("%s is no wall, and gives the axis only if it is a streak", (_, greyAt, axis) => {
  const image = logImage(photo(greyAt));
  expect(findWalledBed(image)).toBeUndefined();
  expect(axisOfStreaks([image])).toBe(axis);
});

test("a folder's proposals list its files and its open questions, and pass over a damaged frame", async () => {
  const folder = join(root, "frames");
  mkdirSync(folder);
  const { data } = photo((x) => (x < 30 || x > 210 ? 40 : 128));
  for (const layer of [1, 2])
    await sharp(data, { raw: { width, height, channels: 1 } }).toFile(join(folder, `recoat_${layer}.png`));
  writeFileSync(join(folder, "recoat_3.png"), "not an image");
  const proposals = await proposeSetup(folder);
  expect(proposals).toMatchObject({
    bedShape: "rectangle",
    recoatAxis: "y",
    files: [1, 2, 3].map((layer) => ({ file: `recoat_${layer}.png`, layer, phase: "recoat" })),
    missing: [{ flag: "--bed-mm" }, { flag: "--recoat-axis" }],
  });
  expect(farthest(proposals.corners, [33, 4, 207, 4, 207, 196, 33, 196])).toBeLessThan(2);
});

test.each(["yaml", "json"])(
  "a %s config written elsewhere keeps what the old one said, and finds its files",
  async (type) => {
    const [old, out] = [join(root, type, "old.yaml"), join(root, type, "new", `camera.${type}`)];
    mkdirSync(join(root, type, "slices"), { recursive: true });
    writeFileSync(old, "references: slices\npolicy: three-patches\nbedMm: 100\nignore: [[0, 0, 9, 0, 9, 9]]");
    await writeConfig(out, { config: old, bedMm: 120, bedDepthMm: 80, ignore: [], port: 0 }, false);
    expect(await readSettings({ config: out })).toMatchObject({
      references: join(root, type, "slices"),
      policy: "three-patches",
      bedMm: 120,
      bedDepthMm: 80,
    });
    expect(readFileSync(out, "utf8")).not.toMatch(/ignore|port/);
  },
);
