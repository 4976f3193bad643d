import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { policySchema, reanalyse } from "../src/index.ts";
import { thresholdSegmenter as model } from "./drawing.ts";
import { conclusions, frameFolder, PART, pngOf, referenceOf, STREAK } from "./frame-folder.ts";

async function storedBuild() {
  const place = frameFolder();
  for (const layer of [1, 2, 3, 4, 6, 7]) {
    place.put(
      `${layer}.png`,
      layer === 6 ? "damaged" : await pngOf(layer, layer > 1 ? [PART, STREAK] : [PART]),
    );
    place.put(`references/${layer}.png`, await referenceOf());
  }
  await place.judgeAll();
  rmSync(place.folder, { recursive: true });
  return place.store;
}

test("the same model and policy give the same results, from the store alone", async () => {
  const store = await storedBuild();
  expect(await reanalyse(store, "bracket", { model })).toMatchObject({
    buildId: 2,
    frames: 7,
    changes: [],
    notes: [],
  });
  expect(conclusions(store, 2)).toEqual(conclusions(store, 1));
});

test("another policy makes a new build, and the first result stays", async () => {
  const store = await storedBuild();
  const first = conclusions(store, 1);
  const policy = policySchema.parse({ name: "strict", rules: { streak: "pause" } });
  const { changes } = await reanalyse(store, "latest", { model, policy });
  expect(changes[0]).toMatchObject({ layer: 2, after: "pause" });
  expect(conclusions(store, 1)).toEqual(first);
  expect(store.build(2)).toMatchObject({ originalId: 1, policy: { name: "strict" } });
  expect(
    await store.pictures.bed(2, { layer: 2, phase: "exposure", attempt: 1 }, store.build(2).job.grid),
  ).toBeDefined();
  expect(await reanalyse(store, "2", { model })).toMatchObject({ originalId: 1, changes });
});

test("says when too few frames were kept, or none", async () => {
  const store = await storedBuild();
  store.setExtra(1, { scenario: {} });
  rmSync(join(store.folder, "frames/1/000003-exposure-attempt-1-lamp-1.png"));
  const { notes } = await reanalyse(store, "1", { model });
  expect(notes).toEqual([expect.stringMatching(/kept only 6 of its 7 frames.*"bedtwin run"/)]);
  const empty = store.beginBuild({ ...store.build(1).job, build: "other" }, "test");
  await expect(reanalyse(store, `${empty}`)).rejects.toThrow("has no frames");
});
