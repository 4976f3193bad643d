import { spawnSync } from "node:child_process";

/** What a Node program prints. One that misses its targets exits with 1, and still has its figures. */
export function stdoutOf(...args: string[]): string {
  const { stdout } = spawnSync(process.execPath, args, {
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (!stdout.trim()) throw new Error(`${args.join(" ")} printed nothing.`);
  return stdout.trim();
}
