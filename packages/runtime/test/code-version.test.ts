import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../scene/test/scratch-folder.ts";

const OWN = "packages/runtime/src/code-version.ts";

/** The version that a checkout with these files, in a new place, takes itself for. */
async function versionWith(changes = {}) {
  const root = scratchFolder();
  const files = {
    [OWN]: readFileSync(new URL("../src/code-version.ts", import.meta.url)),
    "package.json": '{ "version": "1.2.3", "type": "module" }',
    "packages/scene/src/deep/noise.ts": "export const grain = 1;",
    ...changes,
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return (await import(join(root, OWN))).codeVersion();
}

test("the version follows every package's source, and neither its place nor its tests and notes", async () => {
  const usual = await versionWith();
  expect(usual).toMatch(/^1\.2\.3\+[\da-f]{8}$/);
  const aside = ["packages/scene/test/noise.test.ts", "packages/scene/src/notes.md", "packages/.DS_Store"];
  expect(await versionWith(Object.fromEntries(aside.map((name) => [name, "aside"])))).toBe(usual);
  for (const name of ["packages/scene/src/deep/noise.ts", "packages/monitor/src/new.ts"])
    expect(await versionWith({ [name]: "export const grain = 2;" })).not.toBe(usual);
});
