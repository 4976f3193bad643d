import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

export const sandbox = mkdtempSync(join(tmpdir(), "bedtwin-install-"));

/** A user's environment: nothing that the calling npm put there, such as this checkout's tools. */
export const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_(ENV|PATH)$)/.test(name)),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter),
  // If onnxruntime-node's install script runs, this fails it, even where its download would get through.
  ONNXRUNTIME_NODE_INSTALL: "must-not-run",
};

export const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, env });
export const node = (cwd, ...args) => run(cwd, process.execPath, ...args);

export function emptyProject(name) {
  const folder = join(sandbox, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  return folder;
}
