import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import { datasetSamples, loadRecipe, recipeJsonSchema } from "../src/index.ts";

const readFromRoot = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");

/** A pyramid on a square base, as OBJ. */
function pyramid(side: number, height: number): string {
  const corners = [
    [0, 0, 0],
    [side, 0, 0],
    [side, side, 0],
    [0, side, 0],
    [side / 2, side / 2, height],
  ];
  return `${corners.map((corner) => `v ${corner.join(" ")}\n`).join("")}f 4 3 2 1\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n`;
}

function recipeFile(text: string, files: Record<string, string> = {}): string {
  return join(scratchFolder({ "parts/notes.txt": "", ...files, "recipe.yaml": text }), "recipe.yaml");
}

test("the published JSON Schema is in step with the code", () => {
  const published = JSON.parse(readFromRoot("schema/recipe.schema.json"));
  expect(published, "run `npx tsx scripts/write-schema.ts`").toEqual(recipeJsonSchema());
});

test("the manual's example loads, with its files beside it", async () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(readFromRoot("docs/datasets.md"));
  const { machines } = await loadRecipe({ machines: ["jsj100"] });
  const files = { "parts/a.obj": pyramid(20, 10), "our-machine.yaml": JSON.stringify(machines[0]) };
  const recipe = await loadRecipe(recipeFile(example, files));
  expect(recipe.machines).toHaveLength(parse(example).machines.length);
  expect(recipe.partFiles).toHaveLength(1);
});

test("the user's parts are sampled over their height at their true size, and those that cannot be built are named", async () => {
  const files = {
    "parts/A.OBJ": pyramid(30, 12),
    "parts/huge.obj": pyramid(900, 9),
    "parts/._A.OBJ": "",
    "parts/torn.stl": "solid",
  };
  const recipe = await loadRecipe(
    recipeFile("parts: parts\nframePx: 128\nhealthy: 1\nphases: [exposure]\nviews: [rectified]", files),
  );
  expect(recipe.notes).toEqual([expect.stringContaining("torn.stl"), expect.stringContaining("huge.obj")]);
  const errorsMm = [];
  for await (const { objects, layer } of datasetSamples(recipe, { count: 8 })) {
    errorsMm.push(...objects.map(({ areaMm2 }) => Math.abs(Math.sqrt(areaMm2) - 30 * (1 - layer / 300))));
  }
  expect(errorsMm.length).toBeGreaterThanOrEqual(8);
  expect(Math.max(...errorsMm)).toBeLessThan(0.4);
});

test.each([
  ["faults: {streaks: 1}", /:1: faults.streaks: is not a field here.*streak/],
  ["faults: {streak: 0}", /needs a weight above 0/],
  ["\nmachines: [eos-m29]", /:2: machines\[0\].*eos-m290/],
  ["parts: parts", /holds no STL/],
  ["parts: recipe.yaml", /cannot be read as a folder/],
  ["scenarios: [demo]\nstrength: 2", /:2: strength: has no effect on scenarios/],
  ["scenarios: [missing.yaml]", /scenarios\[0\].*does not exist/],
  ["", /is empty/],
  ["scenarios: [recipe.yaml]", /is a recipe and no scenario/],
  ["layers: [9, 3]", /first layer must not come after/],
])("%j is refused with its line and cause", async (text, message) => {
  await expect(loadRecipe(recipeFile(text))).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});

test("closed build files among the parts are named, and alone they are refused with what to export", async () => {
  const files = { "parts/job.slm": "x" };
  await expect(loadRecipe(recipeFile("parts: parts", files))).rejects.toThrow(/closed format. Export/);
  const { notes } = await loadRecipe(recipeFile("parts: parts", { ...files, "parts/a.obj": pyramid(9, 9) }));
  expect(notes).toEqual([expect.stringContaining("job.slm")]);
});

test("parts in inches are refused until the recipe scales them", async () => {
  const files = { "parts/a.obj": pyramid(1, 0.5) };
  await expect(loadRecipe(recipeFile("parts: parts", files))).rejects.toThrow("set partScale");
  const { partFiles } = await loadRecipe(recipeFile("parts: parts\npartScale: 25.4", files));
  expect(partFiles[0].sizeMm).toEqual([25.4, 25.4, 12.7]);
});
