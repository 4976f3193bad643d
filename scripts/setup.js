// Installs and builds whatever is missing or out of date. It runs on a fresh clone, so it needs only Node.
//   --force          build even if dist is up to date
//   --all-platforms  put every platform's ONNX Runtime into dist, as a tarball needs
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { platformProblem } from "./platform.js";

const builtFrom = "dist/.built-from";

/** @type {(path: string) => Record<string, { version?: string, optional?: boolean }>} */
const packagesIn = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {});

/** Compares the lockfile with npm's own record of what it has installed. */
function isInstalled() {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(
    ([path, { version, optional }]) =>
      path === "" || (path in installed ? installed[path].version === version : optional),
  );
}

/** @type {(path: string) => string[]} */
function sourcesIn(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !name.startsWith(".") && !["node_modules", "test", "browser"].includes(name))
    .flatMap((name) => sourcesIn(join(path, name)));
}

function hashSources() {
  const inputs = ["package.json", "package-lock.json", "tsconfig.json", "tsdown.config.ts"];
  const hash = createHash("sha256").update(`${process.platform} ${process.arch}`);
  for (const path of [...inputs, "src", "packages", "apps", "scripts/build"].flatMap(sourcesIn))
    hash.update(path).update(readFileSync(path));
  return hash.digest("hex");
}

/** Runs a step with its output on stderr, which leaves stdout to the command that comes next.
 * @type {(title: string, nodeArguments: string[]) => void} */
function step(title, nodeArguments) {
  console.error(`${title} ...`);
  const { status } = spawnSync(process.execPath, nodeArguments, { stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  console.error(`${title} failed.`);
  process.exit(1);
}

const { header } = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (process.report.getReport());
const problem = platformProblem({
  platform: process.platform,
  arch: process.arch,
  glibc: header.glibcVersionRuntime,
});
if (problem) {
  console.error(problem);
  process.exit(1);
}

if (!isInstalled()) {
  // No dependency needs its install script. The other flags undo settings inherited from the calling npm.
  const flags = ["--ignore-scripts", "--no-save", "--no-audit", "--no-fund", "--no-dry-run"];
  const npm = process.env.npm_execpath ?? "npm";
  step("Installing dependencies", [npm, "install", ...flags, "--include=dev", "--include=optional"]);
}

const options = process.argv.slice(2);
const sources = hashSources();
if (options.length > 0 || !existsSync(builtFrom) || readFileSync(builtFrom, "utf8") !== sources) {
  step("Building bedtwin", ["--import", "tsx", "scripts/build/main.ts", ...options]);
  writeFileSync(builtFrom, sources);
}
