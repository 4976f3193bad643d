import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";
import { campaignJob } from "../src/campaigns/campaign-job.ts";
import { isSavedResult } from "../src/campaigns/comparison/saved-result.ts";
import { regressionCheck } from "../src/campaigns/criteria.ts";
import { loadCampaign } from "../src/campaigns/definition/read.ts";
import { describeRegression } from "../src/campaigns/report/sentences.ts";
import { summarise } from "../src/campaigns/summary.ts";
import { isMissingProgram } from "../src/monitors/missing-program.ts";

const monitor = "always-fine";
const source = {
  sweeps: [{ name: "healthy", builds: 1, layers: 8 }],
  pass: [{ measure: "layerAccuracy", min: 0 }],
};
const crash = { sweep: "healthy", number: 1, failure: "crashed" };

it("refuses a saved result that is missing before any build, and does not run it as a command", async () => {
  for (const name of ["saved-on-main", "./saved-on-main/"])
    await expect(campaignJob(source, { monitor, against: { monitor: name } })).rejects.toThrow(
      `${name} is neither a saved result nor a program`,
    );
  const commands = ["node", process.execPath, "python old.py", "$OLD_MONITOR"];
  expect(commands.filter(isMissingProgram)).toEqual([]);
});

it("takes bedtwin for the monitor beside a folder of that name", () => {
  const before = process.cwd();
  process.chdir(scratchFolder());
  onTestFinished(() => process.chdir(before));
  mkdirSync("bedtwin");
  expect(["bedtwin", "./bedtwin"].map(isSavedResult)).toEqual([false, true]);
});

it("refuses a saved result whose monitor finished no build", async () => {
  const folder = scratchFolder();
  const saved = summarise(await loadCampaign(source), [{ monitor: "pyhton old.py" }], [[crash]], folder);
  writeFileSync(join(folder, "summary.json"), JSON.stringify(saved));
  await expect(campaignJob(source, { monitor, againstSaved: folder })).rejects.toThrow(
    "pyhton old.py finished none",
  );
});

it("does not take a second monitor's crashes for a campaign that is too small", () => {
  const regression = { verdict: "too-small", tested: [], declines: [] };
  expect(regressionCheck({ regression, pairs: 2, failures: [] }).passed).toBe(true);
  expect(regressionCheck({ regression, pairs: 2, failures: [crash] })).toMatchObject({
    passed: false,
    result: "2 builds to compare",
  });
  expect(describeRegression({ regression, pairs: 0 })).toEqual([expect.stringMatching(/^Nothing can be/)]);
});
