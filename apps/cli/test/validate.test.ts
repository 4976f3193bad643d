import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadScenario } from "@bedtwin/synth-data";
import { SaxesParser } from "saxes";
import { expect, it } from "vitest";
import { writeSmallMachine } from "../../../packages/validation/test/small-machine.ts";
import { desk } from "./launch.ts";

function deskWithCampaign() {
  const user = desk();
  const faults = [{ kind: "debris", count: 2, sizeMm: 3 }];
  const sweep = { name: "lumps", builds: 2, layers: 8, machine: writeSmallMachine(user.folder), faults };
  const pass = [
    { measure: "incidentRecall", min: 0.9 },
    { measure: "falsePausesPer1000", max: 0 },
  ];
  user.write("mine.json", JSON.stringify({ name: 'R&D "mine"', sweeps: [sweep], pass }));
  return user;
}

it("joins shards, compares two monitors, and fails with JSON and JUnit XML", async () => {
  const { folder, launch } = deskWithCampaign();
  const validate = (...more) =>
    launch("validate", "mine.json", "--monitor", "always-fine", "--against", "random", "--json", ...more)
      .done;
  const shard = await validate("--shard", "2/2");
  expect([shard.code, JSON.parse(shard.stdout).tasksDone]).toEqual([0, 1]);

  const { code, stdout } = await validate();
  const result = JSON.parse(stdout);
  expect(code).toBe(1);
  expect(result).toMatchObject({ passed: false, layers: 16, falsePauses: 0, layerAccuracy: 12 / 16 });
  expect(
    result.against.differences.find(({ measure }) => measure === "falseAlarmsPer1000").value,
  ).toBeLessThan(0);

  const tags = [];
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => tags.push(tag));
  parser.write(readFileSync(join(folder, result.files.junit), "utf8")).close();
  expect(tags[1].attributes).toMatchObject({
    name: 'bedtwin validate R&D "mine"',
    tests: "4",
    failures: "2",
  });
  expect(tags.filter(({ name }) => name === "failure")).toHaveLength(2);
  expect((await loadScenario(join(folder, result.folder, result.misses[0].file))).faults).toHaveLength(2);
});

it("fails a monitor that is worse than a saved result, and names it in each replay", async () => {
  const { folder, launch, write } = desk();
  write(
    "mine.json",
    JSON.stringify({
      sweeps: [{ name: "healthy", builds: 5, layers: 8, machine: writeSmallMachine(folder) }],
      pass: [{ measure: "layerAccuracy", min: 0 }],
    }),
  );
  const validate = (...more) => launch("validate", "mine.json", "--workers", "1", ...more).done;
  expect((await validate("--monitor", "always-fine", "--out", "before")).code).toBe(0);
  const { code, stdout } = await validate("--monitor", "random", "--against", "before", "--fail-if-worse");
  expect(code).toBe(1);
  expect(stdout).toMatch(/False alarms per 1,000 layers: .* against 0, worse .*sign-flip p 0.031/);
  expect(stdout).toMatch(/New false alarms: \d+[^]*bedtwin demo .* --observe-only --monitor random/);
  const other = await validate("--against", "before/summary.json", "--seed", "2");
  expect([other.code, other.stderr]).toEqual([2, expect.stringContaining("is of other builds")]);
});

it("refuses a model for a monitor that is not bedtwin's", async () => {
  const { code, stderr } = await desk().launch("validate", "--monitor", "./mine", "--model", "my.onnx").done;
  expect([code, stderr]).toEqual([2, expect.stringContaining("Only bedtwin's own monitor")]);
});
