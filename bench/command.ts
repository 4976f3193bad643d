// Measures whole commands, from their start to their exit.
import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const DIST = fileURLToPath(new URL("../dist", import.meta.url));

/** Of a command and all its processes. */
export interface Usage {
  ms: number;
  cpuMs: number;
  /** 0 unless it was watched. */
  peakMb: number;
}

interface Options {
  /** Where it runs. */
  folder?: string;
  /** Follow its memory, which takes a little of a core. */
  watch?: boolean;
}

type Word = string | number;

export function bedtwin(args: Word[], options?: Options): Promise<Usage> {
  return measure([process.execPath, join(DIST, "cli.js"), ...args], options);
}

export async function measure(line: Word[], { folder, watch }: Options = {}): Promise<Usage> {
  const start = performance.now();
  // The last line of `times` holds the user and the system time of the shell's descendants.
  const running = promisify(execFile)("sh", ["-c", '"$@" >/dev/null && times', "sh", ...line.map(String)], {
    cwd: folder,
    env: { ...process.env, PYTHONDONTWRITEBYTECODE: "1" },
  });
  let peakMb = 0;
  const timer = watch
    ? setInterval(() => (peakMb = Math.max(peakMb, residentMb(running.child.pid!))), 100)
    : undefined;
  const { stdout } = await running.finally(() => clearInterval(timer));
  const ms = performance.now() - start;
  const seconds = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].map(([, m, s]) => 60 * Number(m) + Number(s));
  return { ms, cpuMs: 1000 * (seconds[2] + seconds[3]), peakMb };
}

/** Of a process and its descendants. */
export function residentMb(own: number): number {
  const all = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const kibOf = ([pid, , kib]: number[]): number =>
    all.filter(([, parent]) => parent === pid).reduce((sum, child) => sum + kibOf(child), kib);
  const root = all.find(([pid]) => pid === own);
  return root ? (kibOf(root) * 1024) / 1e6 : 0;
}

export async function inScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "bedtwin-bench-"));
  return use(folder).finally(() => rmSync(folder, { recursive: true }));
}

/** Writes a scenario or a recipe, and gives its path. */
export function saved(folder: string, name: string, data: object): string {
  const path = join(folder, `${name}.json`);
  writeFileSync(path, JSON.stringify(data));
  return path;
}
