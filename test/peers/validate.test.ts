import { join } from "node:path";
import { expect, it } from "vitest";
import { desk } from "../../apps/cli/test/launch.ts";
import { condaProgram } from "../../scripts/conda.ts";

it("scores the Python example, which is given only the address", async () => {
  const { write, launch } = desk();
  const usual = { builds: 1, layers: 10, look: "stock" };
  const sweeps = [
    { ...usual, name: "healthy" },
    { ...usual, name: "lumps", faults: [{ kind: "debris", count: 2, sizeMm: 8 }] },
    { ...usual, name: "grains", faults: [{ kind: "debris", count: 2, sizeMm: 1.5 }] },
  ];
  const pass = [
    { measure: "falseAlarmsPer1000", max: 0 },
    { measure: "incidentRecall", kind: "debris", min: 1, sweeps: "lumps" },
    { measure: "incidentRecall", kind: "debris", min: 1, sweeps: "grains" },
  ];
  write("mine.json", JSON.stringify({ sweeps, pass }));
  const command = `"${condaProgram("python")}" "${join(import.meta.dirname, "../../examples/monitor.py")}"`;
  const { code, stdout } = await launch(
    "validate",
    "mine.json",
    "--monitor",
    command,
    "--workers",
    "1",
    "--json",
  ).done;
  const { criteria, failures } = JSON.parse(stdout);
  expect([code, failures, criteria.map(({ passed }) => passed)]).toEqual([
    1,
    [],
    [true, true, true, false, true],
  ]);
});
