import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DiskSpaceCheck } from "../src/store/disk-space.ts";
import { doomedMonitor } from "./doomed-monitor.ts";
import { conclusions, frameFolder, PART, pngOf, referenceOf, STREAK } from "./frame-folder.ts";

const LAYERS = 48;

/** A part that the camera sees a little too large, a streak that comes and goes, and a part that is lost. */
async function filledFolder() {
  const place = frameFolder();
  for (let layer = 1; layer <= LAYERS; layer++) {
    const boxes = [
      layer < 40 ? [19, 20, 42, 30, PART[4]] : [90, 20, 40, 30, PART[4]],
      ...(layer % 24 > 2 ? [STREAK] : []),
    ];
    place.put(`frames/${layer}.png`, await pngOf(layer, boxes));
    place.put(`references/${layer}.png`, await referenceOf());
  }
  return place;
}

async function expectToCarryOn({ store, judgeAll }) {
  const undisturbed = await filledFolder();
  await Promise.all([judgeAll(), undisturbed.judgeAll()]);
  expect(store.builds()).toHaveLength(1);
  expect(store.incidents(1).map(({ kind }) => kind)).toEqual(expect.arrayContaining(["streak", "deviation"]));
  expect(conclusions(store)).toEqual(conclusions(undisturbed.store));
  expect(readdirSync(join(store.folder, "frames/1"))).toHaveLength(LAYERS);
}

const stored = (store) => store.results(1).map(({ layer, phase }) => `${layer} ${phase}`);

test("after kills, all that was printed is stored, and the build ends as if nothing had happened", async () => {
  const place = await filledFolder();
  for (const [killAfter, delayMs] of [
    [2, 0],
    [6, 3],
    [9, 7],
  ]) {
    const { ending, printed } = await doomedMonitor(place.folder, place.store.folder, { killAfter, delayMs });
    expect(ending).toBe("SIGKILL");
    expect(stored(place.store)).toEqual(expect.arrayContaining(printed));
  }
  await expectToCarryOn(place);
});

test.skipIf(process.platform === "win32")(
  "a write that fails stops the monitor, and loses nothing",
  async () => {
    const place = await filledFolder();
    const { ending, printed, stderr } = await doomedMonitor(place.folder, place.store.folder, {
      fileLimitKb: 1000,
    });
    expect([ending, stderr]).toEqual([
      1,
      expect.stringMatching(/^store-write-failed Cannot write to .*Free some space/),
    ]);
    expect(printed.length).toBeGreaterThan(0);
    expect(stored(place.store)).toEqual(printed);
    await expectToCarryOn(place);
  },
);

test("warns once when the rest of a build will not fit", () => {
  const gauge = new DiskSpaceCheck(frameFolder().root);
  expect(gauge.warning(1e18)).toMatch(/has only [\d.]+ [MG]B free, and the rest of this build needs/);
  expect(gauge.warning(1e18)).toBeUndefined();
});
