import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { condaProgram } from "../../scripts/conda.ts";
import { follow } from "./follow.ts";

test("a developer's Python monitor fails on small lumps, and passes once it is mended", async () => {
  // This Python has the two packages, so pip only has to agree on their names.
  const guide = follow("python-monitor.md", { PATH: dirname(condaProgram("python")), PIP_NO_INDEX: "1" });
  const summaryIn = (folder) => JSON.parse(guide.read(`${folder}/summary.json`));
  const missedBy = ({ criteria }) =>
    criteria.filter(({ passed }) => !passed).map(({ criterion }) => criterion);

  const advice = await guide.run("bedtwin example");
  await guide.run("python -m pip install");
  const output = await guide.run("bedtwin validate", 1);
  const first = summaryIn(`bedtwin-validation/${readdirSync(guide.path("bedtwin-validation"))[0]}`);
  expect(advice).toContain(`--monitor "${first.monitor}"`);
  expect(missedBy(first)).toMatchObject([{ measure: "withinTwoLayers", sweeps: ["small-lumps"] }]);
  expect(first.misses[0]).toMatchObject({ type: "missed", kind: "debris" });
  expect(output).toContain(first.misses[0].replay);

  await guide.run("bedtwin validate");
  const second = summaryIn("results");
  expect(second).toMatchObject({ passed: true, seed: 2, falseAlarms: 0, failures: [] });
  expect(second.measures.incidentRecall.count).toBeGreaterThan(first.measures.incidentRecall.count + 3);
  expect(guide.read("results/junit.xml")).toContain('failures="0"');
});
