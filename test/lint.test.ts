import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";

const boundary = ["boundaries(imports)"];
const cycle = ["boundaries(folder-cycles)"];
const order = ["boundaries(step-order)"];
const impure = ["eslint(no-restricted-properties)"];

const cases = [
  ["packages/scene/src", 'export * from "@bedtwin/synth-data";', boundary],
  ["packages/synth-data/src", 'export * from "@bedtwin/scene";', []],
  ["packages/synth-data/src", 'export { a } from "@bedtwin/sim-printer";', boundary],
  ["packages/sim-printer/src", 'import "@bedtwin/monitor";', boundary],
  ["packages/monitor/src", 'import "@bedtwin/synth-data";', boundary],
  ["packages/monitor/src", 'export type { A } from "@bedtwin/synth-data";', boundary],
  ["packages/monitor/src", 'export type A = import("@bedtwin/synth-data").A;', boundary],
  ["packages/monitor/src", 'await import("@bedtwin/validation");', boundary],
  ["packages/monitor/src", 'import "bedtwin";', boundary],
  ["packages/monitor/src/store", 'import "../../../synth-data/src/truth.ts";', boundary],
  ["packages/monitor/src/store", 'import "../result.ts";', []],
  ["packages/monitor/src/sources/folder", 'export type { A } from "../../store/a.ts";', order],
  ["packages/monitor/src/report", 'await import("../pipeline/a.ts");', order],
  ["packages/monitor/src/decide", 'export { a } from "../measure/a.ts";', []],
  ["packages/monitor/test", 'import "@bedtwin/synth-data";', []],
  ["packages/validation/src", 'import "@bedtwin/monitor";', []],
  ["packages/validation/src", 'import "@bedtwin/viewer";', boundary],
  ["packages/newcomer/src", 'import "@bedtwin/scene";', boundary],
  ["apps/viewer/src/server", 'import "@bedtwin/drills";', []],
  ["apps/viewer/src/page", 'export type { A } from "@bedtwin/monitor";', []],
  ["apps/viewer/src/page", 'export { a } from "@bedtwin/monitor";', boundary],
  ["apps/viewer/src/page", 'export { a } from "../server/index.ts";', boundary],
  ["apps/cli/src", 'await import("@bedtwin/viewer");', []],
  ["packages/protocol/src", 'import "@bedtwin/runtime";', boundary],
  ["packages/training/src", 'import "@bedtwin/validation";', boundary],
  ["packages/drills/src/left", 'import { b } from "../right/b.ts"; b();', cycle],
  ["packages/drills/src/right/deep", 'import { a } from "../../left/a.ts"; a();', cycle],
  ["packages/drills/src/right", 'import type { A } from "../left/a.ts"; export type B = A;', []],
  ["packages/drills/src/third", 'import { a } from "../left/a.ts"; a();', []],
  ["packages/scene/src", "export const a = Math.random();", impure],
  ["packages/synth-data/src", "export const a = performance.now();", impure],
  ["packages/synth-data/src", "export const a = Date.now();", ["eslint(no-restricted-globals)"]],
  ["packages/monitor/src", "export const a = Date.now();", []],
  [
    "packages/validation/src",
    "export function a() { return 1; }",
    ["typescript(explicit-function-return-type)"],
  ],
  ["packages/validation/test", "export function a() { return 1; }", []],
].map(([folder, code, rules], index) => ({ file: `${folder}/case-${index}.ts`, code, rules }));

let root;
let diagnostics;

beforeAll(() => {
  root = realpathSync(mkdtempSync(join(tmpdir(), "bedtwin-lint-")));
  for (const path of [".oxlintrc.json", "package.json", "scripts/lint"])
    cpSync(path, join(root, path), { recursive: true });
  for (const { file, code } of cases) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), code);
  }
  const oxlint = [resolve("node_modules/oxlint/bin/oxlint"), "--format=json"];
  ({ diagnostics } = JSON.parse(spawnSync(process.execPath, oxlint, { cwd: root, encoding: "utf8" }).stdout));
});

afterAll(() => rmSync(root, { recursive: true }));

test.each(cases)("$file: $code", ({ file, rules }) => {
  expect(diagnostics.filter(({ filename }) => filename === file).map(({ code }) => code)).toEqual(rules);
});
