import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { nodeMapJsonSchema, readMonitorConfig, readNodeMap, watchSource } from "../src/index.ts";
import { DueFrames } from "../src/sources/mapped/due-frames.ts";
import { VerdictDelivery } from "../src/sources/mapped/verdict-delivery.ts";
import { frameFolder } from "./frame-folder.ts";

const LEAST = { layer: "ns=3;i=1", phase: "recoat", frames: "{ node: ns=3;i=2 }" };

function mapFile(changes) {
  const { root } = frameFolder();
  const lines = Object.entries({ ...LEAST, ...changes }).map(([key, value]) => `${key}: ${value}`);
  writeFileSync(join(root, "map.yaml"), lines.join("\n"));
  return join(root, "map.yaml");
}

it("has a published JSON Schema that is in step with the code", () => {
  const published = readFileSync(new URL("../../../schema/node-map.schema.json", import.meta.url), "utf8");
  expect(JSON.parse(published), "run `npx tsx scripts/write-schema.ts`").toEqual(nodeMapJsonSchema());
});

it("is found through a config, and finds its folder from its own", async () => {
  const file = mapFile({ frames: '{ folder: bracket, pattern: "L{layer}" }' });
  writeFileSync(join(file, "../shop.yaml"), "nodeMap: map.yaml");
  const config = await readMonitorConfig(join(file, "../shop.yaml"));
  expect(config.nodeMap.frames.folder).toBe(join(file, "../bracket"));
  await expect(watchSource(config.nodeMap.frames.folder, config)).rejects.toThrow("opc.tcp:// address");
});

it.each([
  [{ layer: "DB10.Layer" }, "map.yaml:1: layer: is not a node id"],
  [{ phase: "{ node: i=5 }" }, "map.yaml:2: phase: needs recoat, exposure or both"],
  [{ phase: "{ node: i=5, recoat: [2, 3], exposure: 3 }" }, "one value for both"],
  [{ frames: "{ node: i=2, format: grey }" }, "needs all of format, width and height"],
  [{ frames: "{ node: i=2, folder: x }" }, "needs exactly one of node, folder"],
  [{ frames: '{ folder: x, pattern: "{heightUm}" }' }, "needs {layer}"],
  [
    { phase: "{ node: i=5, recoat: 1, exposure: 2 }", frames: '{ folder: x, pattern: "{layer}" }' },
    "needs {phase",
  ],
  [{ verdict: "{ puase: { call: i=9 } }" }, 'did you mean "pause"'],
  [{ verdict: "{ done: { write: i=9, value: $layr } }" }, "is not one of $layer"],
])("refuses %j", async (changes, message) => {
  await expect(readNodeMap(mapFile(changes))).rejects.toThrow(message);
});

it("counts strokes and skipped layers from a counter and a phase code, and ends a build once", () => {
  const agenda = new DueFrames("job", ["recoat"], { layer: 1, phase: "recoat", attempt: 1 });
  for (const [layer, phase] of [[1, "recoat"], [1], [1, "recoat"], [0], [3, "recoat"], [3]])
    agenda.heard({ layer, phase });
  expect(agenda.isAnotherBuild({ job: "", layer: 0 })).toBe(false);
  expect(agenda.isAnotherBuild({ job: "job", layer: 1, phase: "recoat" })).toBe(true);
  agenda.close(4);
  agenda.close(4);
  expect(agenda.due.map(({ layer, attempt }) => `${layer}.${attempt}`)).toEqual([
    "1.1",
    "1.2",
    "2.1",
    "3.1",
    "4.1",
  ]);
});

it("never releases a machine that refuses a pause, nor recoats one that has gone on", async () => {
  const verdict =
    "{ alarm: { call: i=1 }, recoat: { call: i=2 }, pause: { call: i=3 }, done: { call: i=4 } }";
  const map = await readNodeMap(mapFile({ verdict }));
  const [taken, refusals] = [[], ["BadInvalidState", "BadInvalidState"]];
  const machine = { take: async (signal) => (taken.push(signal), refusals.shift()) };
  const pause = new VerdictDelivery(map, { layer: 1, action: "pause" }, false);
  expect(await pause.send(machine, { isPresent: true })).toBe(false);
  expect(await pause.send(machine, { isPresent: false })).toBe(false);
  expect(await pause.send(machine, { isPresent: true })).toBe(true);
  await new VerdictDelivery(map, { layer: 1, action: "recoat" }, true).send(machine, { isPresent: false });
  expect(taken).toEqual(["pause", "pause", "pause", "done", "alarm"]);
});
