import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readMonitorConfig } from "../src/index.ts";
import { frameFolder, PART, pngOf } from "./frame-folder.ts";

/** A config whose calibration takes the whole 160 × 128 frame for a bed of 80 × 64 mm. */
function configWith(root, plan, overrides) {
  const corners = [
    [0, 0],
    [160, 0],
    [160, 128],
    [0, 128],
  ];
  const files = {
    "camera.json": { bedMm: [80, 64], widthPx: 160, heightPx: 128, corners },
    "pump.json": plan,
    "shop.json": { calibration: "camera.json", plan: "pump.json" },
  };
  for (const [name, fields] of Object.entries(files)) writeFileSync(join(root, name), JSON.stringify(fields));
  return readMonitorConfig(join(root, "shop.json"), overrides);
}

const block = { shape: "box", sizeMm: [20, 15, 0.1] };

test("a plan is sliced on the calibration's bed, and gives the build its names and its end", async () => {
  const { root, put, judgeAll, store } = frameFolder();
  for (const layer of [1, 2]) put(`${layer}.png`, await pngOf(layer, [PART, PART.with(0, 80)]));
  const legs = { id: 7, name: "Legs", shape: "group", bodies: [block, { ...block, offsetMm: [30, 0, 0] }] };
  const config = await configWith(root, { layerUm: 50, parts: [{ ...legs, at: [35, 46.5] }] });

  expect(await judgeAll(config)).toMatchObject([
    { outcome: "completed", job: { name: "pump", layerUm: 50, parts: [{ id: 7, name: "Legs" }] } },
  ]);
  expect(store.results(1)[1]).toMatchObject({
    action: "continue",
    parts: [{ id: 7, referenceAreaMm2: 600, match: expect.closeTo(1) }],
  });
});

test("a plan is for the job of its name, and is asked about where no job has it", async () => {
  const { root, put, judgeAll } = frameFolder();
  const config = await configWith(root, { parts: [{ ...block, at: [20, 46.5] }] });
  for (const job of ["lid", "valve"]) put(`${job}/1.png`, await pngOf(1));
  await expect(judgeAll(config)).rejects.toThrow("--job (which of lid, valve the plan is for)");
  put("Pump/1.png", await pngOf(2));
  const builds = await judgeAll(config);
  expect(builds.map(({ job }) => `${job.name} ${job.parts.length} ${job.layerUm}`)).toEqual([
    "lid 0 null",
    `Pump 1 ${config.plan.layerUm}`,
    "valve 0 null",
  ]);
});

test("flags override the config, and the plan follows them", async () => {
  const plan = { parts: [{ ...block, at: [20, 20] }] };
  expect(await configWith(frameFolder().root, plan, { layerUm: 20 })).toMatchObject({
    plan: { layerCount: 5 },
  });
});

test("a part that the plan does not place is refused, not arranged", async () => {
  await expect(configWith(frameFolder().root, { parts: [block] })).rejects.toThrow(/every part has `at/);
});
