import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { desk } from "./launch.ts";

// scripts/check-slurm.sh runs a real Slurm. This sbatch only notes its arguments.
const SBATCH = '#!/bin/sh\necho "$@" >> sbatch.log\necho "$(wc -l < sbatch.log | tr -d " ");cluster"\n';

test.skipIf(process.platform === "win32")(
  "--slurm submits scripts in which the user's text stays text",
  async () => {
    const { folder, launch, write } = desk();
    write("sbatch", SBATCH);
    chmodSync(join(folder, "sbatch"), 0o755);
    vi.stubEnv("PATH", folder + delimiter + process.env.PATH);
    onTestFinished(() => vi.unstubAllEnvs());
    const out = `it's "$(touch x)" 5%j`;
    const args = ["dataset", "--count", "1", "--out", out, "--sbatch=--time=5", "--json"];
    const { stdout } = await launch(...args).done;
    expect(JSON.parse(stdout)).toMatchObject({ arrayJob: "1", mergeJob: "2", shards: 1 });
    const [array, merge] = readFileSync(join(folder, "sbatch.log"), "utf8").split("\n");
    expect(array).toMatch(/--time=5 --array=1-1 --output=.*5%%j/);
    expect(merge).toMatch(/--time=5 --dependency=afterany:1 /);

    const env = { ...process.env, SLURM_ARRAY_TASK_ID: "1" };
    execFileSync("sh", [join(folder, out, "job/slurm/shard.sh")], { env, stdio: "ignore" });
    expect(existsSync(join(folder, out, "samples.jsonl"))).toBe(true);
    expect(readdirSync(folder).toSorted()).toEqual(["home", out, "sbatch", "sbatch.log"]);
  },
);
