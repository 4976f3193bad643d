import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import {
  BUILT_IN_DRILLS,
  checkDrill,
  drillJsonSchema,
  readDrill,
  readDrills,
  drillSummaryOf,
} from "../src/index.ts";
import { smallDrillFile, SOUND } from "./small-drill.ts";

const readFromRoot = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");

test("the published JSON Schema is in step with the code", () => {
  const published = JSON.parse(readFromRoot("schema/drill.schema.json"));
  expect(published, "run `npx tsx scripts/write-schema.ts`").toEqual(drillJsonSchema());
});

test("every built-in file is offered, lasts one to three minutes, and is in the manual", async () => {
  const files = readdirSync(new URL("../drills", import.meta.url)).filter((name) => name.endsWith(".yaml"));
  expect(BUILT_IN_DRILLS.map((name) => `${name}.yaml`).toSorted()).toEqual(files.toSorted());
  for (const { name, minutes } of (await readDrills()).map(drillSummaryOf)) {
    expect(minutes, name).toBeGreaterThanOrEqual(1);
    expect(minutes, name).toBeLessThanOrEqual(3);
    expect(readFromRoot("docs/drills.md")).toContain(`| \`${name}\` |`);
  }
});

test("the manual's example can be played, with an STL beside it", async () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(readFromRoot("docs/drills.md"));
  const [a, b, c, top] = ["0 0 0", "30 0 0", "0 30 0", "0 0 12"].map((point) => `vertex ${point}`);
  const facets = [
    [a, c, b],
    [a, b, top],
    [b, c, top],
    [c, a, top],
  ].map((corners) => `facet normal 0 0 0\nouter loop\n${corners.join("\n")}\nendloop\nendfacet\n`);
  const folder = scratchFolder({
    "ours.yaml": example,
    "bracket.stl": `solid b\n${facets.join("")}endsolid b\n`,
  });
  const drill = await readDrill(join(folder, "ours.yaml"), checkDrill);
  expect(drill).toMatchObject({ name: "ours", scenario: { machine: { name: "eos-m290" } } });
  expect(drill.scenario.parts[1].file).toBe(join(folder, "bracket.stl"));
});

test.each([
  ["cases:\n  - faults: [{ kind: wrap }]", /:3: cases\[0\].faults\[0\].kind: .*did you mean "warp"/],
  ["cases:\n  - faults: [{ kind: warp, fromLayer: 9 }]", /:3: .*fromLayer: is not a field here/],
  ["cases:\n  - {}\n  - faults: [{ kind: warp, part: 9 }]", /:4: cases\[1\]: .*there is no part 9/],
  ["cases:\n  - faults: [{ kind: streak, atMm: 200 }]", /:3: cases\[0\]: .*off the plate/],
  ["cases:\n  - faults: [{ kind: debris, afterLayers: 30 }]", /:3: .*afterLayers: .*give at most 23/],
  ["layers: [390, 420]\ncases: [{}]", /:2: layers: the build has only 400 layers/],
  ["layers: [60, 20]\ncases: [{}]", /:2: layers: must span at least 10 layers/],
  ["parts: [{ file: lost.stl }]\ncases: [{}]", /:2: parts\[0\].file: .*lost.stl does not exist/],
  ["questions: 5\ncases: [{}]", /:3: cases: a quiz needs cases of at least two kinds/],
  ["questions: 5\ncases:\n  - faults: [{ kind: frozen-frame }]", /:4: .*cannot be told from one frame/],
])("a mistake is named by line and field: %j", async (text, message) => {
  const file = join(scratchFolder({ "ours.yaml": `title: Ours\n${text}` }), "ours.yaml");
  const error = await readDrill(file, checkDrill).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test("a quiz whose fault is too faint to see is refused", async () => {
  const faint = { faults: [{ kind: "streak", widthMm: 0.1, heightUm: 1 }] };
  const file = smallDrillFile({ questions: 2, cases: [SOUND, faint] });
  await expect(readDrill(file, checkDrill)).rejects.toThrow(/cases\[1\]: no frame shows this plainly/);
});

test("a file may not take a built-in drill's name, under which its results would mix", async () => {
  const file = join(scratchFolder({ "far-edge.yaml": "title: Ours\ncases: [{}]" }), "far-edge.yaml");
  await expect(readDrills([file])).rejects.toThrow(/Another drill is called "far-edge"/);
});
