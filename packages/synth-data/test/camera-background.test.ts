import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeGrey, planBuild } from "@bedtwin/scene";
import { expect, it } from "vitest";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import { loadScenario, Random } from "../src/index.ts";
import { block, build, smallMachine, start } from "./builds.ts";
import { greys, mean, same, spread } from "./camera-bench.ts";

/** A folder of grainy frames, one for each size. */
async function photographs(sizes) {
  const folder = join(scratchFolder(), "clean");
  const random = new Random(1, "photographs");
  mkdirSync(folder);
  const images = sizes.map(([width, height]) => ({
    width,
    height,
    data: Uint8Array.from({ length: width * height }, () => 90.5 + 4 * random.normal()),
  }));
  for (const [at, image] of images.entries()) {
    writeFileSync(join(folder, `${at + 1}.png`), await encodeGrey(image, "png"));
  }
  return { folder, images };
}

const CAMERA = [320, 300];
const POWDER = [190, 60, 270, 120];

it("shows clean powder as the very frames, another after each stroke", async () => {
  const { folder, images } = await photographs([CAMERA, CAMERA, CAMERA]);
  const simulation = await start({ background: folder });
  const shown = [1, 2, 3].map(() => {
    simulation.recoat();
    const [{ image }] = simulation.photograph();
    return images.findIndex((each) => same(each, image));
  });
  expect(shown.toSorted()).toEqual([0, 1, 2]);
});

it("draws parts into a frame, and leaves the rest of it", async () => {
  const { folder, images } = await photographs([CAMERA]);
  const machine = { ...smallMachine(), look: { melt: { brightness: 2, matte: 1 } } };
  const [{ image }] = (await build({ machine, background: join(folder, "1.png") }, 1)).photograph();
  expect(mean(greys(image, [105, 130, 135, 155])) / 90).toBeCloseTo(2, 1);
  expect(greys(image, [190, 0, 320, 100])).toEqual(greys(images[0], [190, 0, 320, 100]));
});

it("lets the camera's faults act on the frame", async () => {
  const { folder, images } = await photographs([CAMERA]);
  const under = async (fault) =>
    (await build({ background: folder, faults: [{ ...fault, layer: 1 }] }, 1)).photograph()[0].image;
  expect(mean(greys(await under({ kind: "dead-lamp", strength: 0.5 }), POWDER))).toBeCloseTo(45, 0);
  expect(spread(greys(await under({ kind: "lost-focus", blurMm: 2 }), POWDER))).toSatisfy(
    (s) => s > 1 && s < 1.6,
  );
  const bumped = await under({ kind: "bumped-mount", shiftMm: 0.2959 * 10, towardsDeg: 0, turnDeg: 0 });
  const moved = greys(images[0], [180, 60, 260, 120]);
  expect(spread(greys(bumped, POWDER).map((grey, at) => grey - moved[at]))).toBeLessThan(1);
});

it("finds the folder beside the scenario, and takes frames of the bed's shape as the bed", async () => {
  const { folder } = await photographs(Array.from({ length: 70 }, () => [48, 48]));
  const file = join(folder, "..", "job.json");
  writeFileSync(file, JSON.stringify({ background: "clean", parts: [block] }));
  const plan = await planBuild(await loadScenario(file));
  expect(plan.machine.camera).toMatchObject({ widthPx: 48, heightPx: 48, distortion: 0 });
  expect(plan.backgrounds).toHaveLength(64);
  expect(plan.notes).toEqual([
    expect.stringContaining("64 evenly spaced"),
    expect.stringContaining("from above"),
  ]);
});

it.each([
  [[[64, 32]], /is 64×32, which is neither the size of the camera of small \(320×300\)/],
  [[CAMERA, [48, 48]], /mixes sizes: 1.png is 320×300 and 2.png is 48×48/],
  [[], /holds no PNG, JPEG or TIFF images/],
])("refuses frames of %j", async (sizes, message) => {
  await expect(start({ background: (await photographs(sizes)).folder })).rejects.toThrow(message);
});
