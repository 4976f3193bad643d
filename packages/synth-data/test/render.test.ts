import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readGreyImage, readReferenceImage } from "@bedtwin/scene";
import { expect, it } from "vitest";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import { renderLayers } from "../src/index.ts";
import { build, smallMachine, start } from "./builds.ts";
import { same } from "./camera-bench.ts";

const render = async (folder, layers, scenario = {}, view = "raw") =>
  renderLayers(await start(scenario), { folder, layers, view });

it("writes each lamp's frames at the sensor's depth, with their labels and references", async () => {
  const folder = scratchFolder();
  const look = { light: { lamps: [{}, { azimuthDeg: 90 }], framePerLamp: true }, sensor: { bits: 16 } };
  const scenario = { machine: { ...smallMachine(), look }, faults: [{ kind: "streak", layer: 3 }] };
  const { moments } = await render(folder, [2, 3], scenario);
  expect(moments.map(({ masks }) => Object.keys(masks).join())).toEqual([
    "parts,not-bed",
    "parts,not-bed",
    "parts,not-bed,streak",
    "parts,not-bed,streak",
  ]);
  const { frames, masks, defects } = moments[3];
  expect(frames).toEqual(["exposure/layer-00003.png", "exposure-lamp-2/layer-00003.png"]);
  expect(defects).toMatchObject([{ kind: "streak", visible: true }]);

  const twin = await build(scenario, 3);
  const spansIn = async (file) => (await readReferenceImage(join(folder, file))).spans;
  expect(same(await readGreyImage(join(folder, frames[1])), twin.photograph()[1].image)).toBe(true);
  expect(readFileSync(join(folder, frames[1]))[24], "the PNG's depth").toBe(16);
  expect(await spansIn(masks.parts)).toEqual(twin.frameLabels("raw").parts);
  expect(await spansIn("references/layer-00003.png")).toEqual(twin.plan.reference(3));
});

it("replaces an earlier render, and nothing else", async () => {
  const folder = scratchFolder();
  await render(folder, [1, 2], { faults: [{ kind: "streak", layer: 1 }] });
  await render(folder, [3, 3], {}, "rectified");
  expect(readdirSync(join(folder, "recoat"))).toEqual(["layer-00003.png"]);
  expect(readdirSync(join(folder, "labels/recoat"))).toEqual(["parts"]);

  const frame = join(folder, "recoat/layer-00003.png");
  await expect(render(folder, [900, 900])).rejects.toThrow("has no layer 900; give 1 to 200");
  const aborted = { actions: [{ layer: 2, action: "abort" }] };
  await expect(render(folder, [5, 5], aborted)).rejects.toThrow("ends as stopped in layer 2");
  utimesSync(frame, new Date(2100, 0), new Date(2100, 0));
  await expect(render(folder, [1, 1])).rejects.toThrow("layer-00003.png has changed since it was rendered");
  writeFileSync(join(folder, "notes.txt"), "mine");
  await expect(render(folder, [1, 1])).rejects.toThrow("notes.txt is not part of an earlier render");
  await expect(render(join(folder, "recoat"), [1, 1])).rejects.toThrow("is not part of an earlier render");
  await expect(render(frame, [1, 1])).rejects.toThrow("is a file");
  expect(existsSync(frame)).toBe(true);
});
