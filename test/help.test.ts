import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

test("the built command prints its help with no dependency but its flag parser", () => {
  const root = mkdtempSync(join(tmpdir(), "bedtwin-help-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const path of ["package.json", "dist", "node_modules/commander"])
    cpSync(path, join(root, path), { recursive: true, filter: (file) => basename(file) !== "onnxruntime" });
  const help = execFileSync(process.execPath, ["dist/cli.js", "--help"], { cwd: root, encoding: "utf8" });
  expect(help).toMatch(/^Usage: bedtwin/);
});
