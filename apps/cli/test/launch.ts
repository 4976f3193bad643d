import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Store } from "@bedtwin/monitor";
import { onTestFinished, vi } from "vitest";
import { isBuilt } from "../../../test/node-flags.ts";

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));
const LOADER = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
const BEDTWIN = isBuilt
  ? [fromHere("../../../dist/cli.js")]
  : ["--import", LOADER, fromHere("../src/main.ts")];

export const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 50 });

/** A user's folder with an empty home, in which the real command line runs. Everything ends with the test. */
export function desk() {
  const folder = mkdtempSync(join(tmpdir(), "bedtwin-cli-"));
  const home = join(folder, "home");
  mkdirSync(home);
  const started = [];
  let store;
  onTestFinished(async () => {
    for (const { child } of started) child.kill("SIGKILL");
    await Promise.all(started.map(({ done }) => done));
    store?.close();
    rmSync(folder, { recursive: true });
  });
  return {
    folder,
    home,
    store: () => (store ??= new Store(join(folder, "bedtwin-data"))),
    write: (name, content) => writeFileSync(join(folder, name), content),
    /** Starts a command as a shell would: at the head of its own process group. */
    launch(...args) {
      const child = spawn(process.execPath, [...BEDTWIN, ...args], {
        cwd: folder,
        detached: true,
        env: { ...process.env, HOME: home, XDG_CONFIG_HOME: home, BEDTWIN_DEBUG: "" },
      });
      const output = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
      const done = once(child, "close").then(([code]) => ({ code, ...output }));
      started.push({ child, done });
      return { child, output, done, ctrlC: () => process.kill(-child.pid, "SIGINT") };
    },
  };
}

/** The living processes of a group, on Linux. */
export function processGroup(leader) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const [state, , group] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
      if (Number(group) !== leader || state === "Z") return [];
      return [{ pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, "utf8") }];
    } catch {
      // It is not a process, or has just ended.
      return [];
    }
  });
}

/** One cylinder on an EOS M290. */
export function cylinder(layers, more = {}) {
  const part = { id: 1, shape: "cylinder", diameterMm: 30, heightMm: layers * 0.04, at: [60, 125] };
  return JSON.stringify({ seed: 3, layerUm: 40, parts: [part], ...more });
}
