import { readFileSync } from "node:fs";
import { BUILT_IN_SCENARIOS, planBuild, scenarioJsonSchema } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { faultSchema, loadScenario } from "../src/index.ts";

const readFromRoot = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");

test("the published JSON Schema is in step with the code", () => {
  const published = JSON.parse(readFromRoot("schema/scenario.schema.json"));
  expect(published, "run `npx tsx scripts/write-schema.ts`").toEqual(scenarioJsonSchema(faultSchema));
});

test.each(BUILT_IN_SCENARIOS)("the built-in scenario %s can be planned", async (name) => {
  const plan = await planBuild(await loadScenario(name));
  expect(plan).toMatchObject({ name, notes: [] });
  expect(plan.reference(plan.layerCount).length).toBeGreaterThan(0);
});

test("the manual's first example can be planned", async () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(readFromRoot("docs/scenarios.md"));
  const plan = await planBuild(await loadScenario(parse(example)));
  expect(plan.parts.map(({ id }) => id)).toEqual([1, 2, 3]);
});
