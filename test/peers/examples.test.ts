import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startPrinter } from "@bedtwin/sim-printer";
import { expect, it, onTestFinished } from "vitest";
import { cylinder } from "../../apps/cli/test/launch.ts";
import { condaProgram } from "../../scripts/conda.ts";

const example = (name) => fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));

const link = [
  { kind: "repeated-frame", layer: 1, phase: "exposure" },
  { kind: "lost-frame", layer: 2 },
  { kind: "dropped-connection", layer: 2, phase: "exposure", on: "verdict" },
  { kind: "corrupt-frame", layer: 3, times: 2 },
  { kind: "restart", layer: 3, phase: "exposure", on: "receipt", seconds: 0.2 },
  { kind: "bad-status", layer: 4, seconds: 0.2 },
  { kind: "dropped-connection", layer: 4, phase: "exposure", on: "receipt" },
];

it.each([
  ["monitor.py", () => [condaProgram("python")]],
  ["monitor.ts", () => [process.execPath, "--import", "tsx"]],
])("%s has under 60 lines, and has debris recoated over a faulty link", async (name, launcher) => {
  expect(readFileSync(example(name), "utf8").trimEnd().split("\n").length).toBeLessThan(60);
  const faults = [{ kind: "debris", layer: 3, at: [150, 100], sizeMm: 8 }];
  const printer = await startPrinter(JSON.parse(cylinder(4, { faults, link })), { standardModel: false });
  onTestFinished(printer.close);
  const verdicts = [];
  printer.controller.on("verdict", (verdict) => verdicts.push(verdict));
  const [program, ...flags] = launcher();
  await promisify(execFile)(program, [...flags, example(name), printer.address]);

  expect([await printer.finished, verdicts.length, printer.linkFaults.length]).toEqual([
    "completed",
    9,
    link.length,
  ]);
  const objections = verdicts.filter(({ action }) => action !== "continue");
  expect(objections).toMatchObject([
    { layer: 2, phase: "recoat", action: "alarm" },
    { layer: 3, phase: "recoat", attempt: 1, action: "recoat" },
  ]);
  if (name !== "monitor.py") return;
  const [{ kind, box }] = objections[1].seen.findings;
  const centre = [0, 1].map((axis) => (box[0][axis] + box[1][axis]) / 2);
  expect([kind, centre]).toEqual(["debris", [expect.closeTo(150, -1), expect.closeTo(100, -1)]]);
});
