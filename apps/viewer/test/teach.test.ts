import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withStoreModel } from "@bedtwin/monitor";
import { compareModels, reviewsAsZip } from "@bedtwin/training";
import { unzipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { get, temporaryFolder } from "./fixture.ts";
import { teachableStore } from "./teachable.ts";

const post = async (viewer, path, body) =>
  (await fetch(`${viewer.url}api/${path}`, { method: "POST", body: JSON.stringify(body) })).json();
const ended = (viewer) =>
  vi.waitUntil(async () => get(viewer, "teach").then((state) => !state.running && state), {
    timeout: 200_000,
    interval: 300,
  });

test("reviews score alike from the store and from each export, with no settings given", async () => {
  const { folder, store, id } = await teachableStore();
  const scoresOn = async (path) => {
    const [{ findings }] = (await compareModels({ models: ["bedtwin"], builds: [path], synthetic: 0 }))
      .models;
    return { ...findings[0], set: undefined, metalIou: undefined };
  };
  const inStore = await scoresOn(folder);
  // The streaks are drawn on plain powder, so only the lump can be found.
  expect(inStore).toMatchObject({ frames: 4, unjudged: 0, soundFrames: 1, defects: 3, found: 1 });
  for (const format of ["coco", "yolo", "masks"]) {
    const zip = await reviewsAsZip(store, store.build(id), format);
    expect(Object.keys(unzipSync(zip)).join()).toContain("build-1_layer-000002_exposure_attempt-1_bed-");
    const path = join(temporaryFolder(), `${format}.zip`);
    writeFileSync(path, zip);
    expect(await scoresOn(path)).toEqual(inStore);
  }
});

test("the page teaches from reviews, switches to the new model and back, and can name no file", async () => {
  const { folder, viewer } = await teachableStore();
  expect(await get(viewer, "teach/sources")).toMatchObject({ reviewedFrames: 4, builds: [{ id: 1 }] });
  await post(viewer, "teach/start", { source: { kind: "files", frames: [join(folder, "builds.db")] } });
  expect(await ended(viewer)).toMatchObject({ failure: expect.stringContaining("builds.db"), models: [] });

  const request = { source: { kind: "reviews" }, steps: 1, campaign: false };
  expect((await post(viewer, "teach/start", request)).running.stage).toBe("reading");
  expect((await post(viewer, "teach/start", request)).error).toContain("being taught already");
  const { failure, models, inUse } = await ended(viewer);
  expect({ failure, inUse }).toEqual({ failure: null, inUse: null });
  expect(models[0].record.tables[0].rows).toContainEqual(["Labelled defects found", "0 of 1", "0 of 1"]);

  expect(await post(viewer, "teach/switch", { name: "../builds" })).toHaveProperty("error");
  expect((await post(viewer, "teach/switch", { name: models[0].name })).inUse).toBe("taught-1");
  expect(existsSync(withStoreModel({}, folder).model)).toBe(true);
  expect(withStoreModel({ model: "otsu" }, folder).model).toBe("otsu");
  await post(viewer, "teach/switch", { name: null });
  expect(withStoreModel({}, folder)).toEqual({});
});
