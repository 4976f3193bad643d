// These start many processes, so they run the built command, and only once.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { watchSource } from "@bedtwin/monitor";
import { expect, onTestFinished, test } from "vitest";
import { frameFolder, until } from "../../packages/monitor/test/frame-folder.ts";
import { digestsOf } from "../../packages/runtime/test/digests.ts";
import { scratchFolder } from "../../packages/scene/test/scratch-folder.ts";
import { BENCH_TOP } from "../../packages/sim-printer/test/bench-top.ts";
import { blind, momentsOf, QUIET, tall } from "../../packages/validation/test/faulty-build.ts";

function bedtwin(cwd, line) {
  const child = spawn(process.execPath, [resolve("dist/cli.js"), ...line.split(" ")], {
    cwd,
    stdio: ["ignore", "pipe", "ignore"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

const sha256 = (content) => createHash("sha256").update(content).digest("hex");

test("1, 2 and 8 workers write the same bytes, in a folder that is marked with all of the built code", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "small.yaml"), "framePx: 96");
  const made = [];
  for (const workers of [1, 2, 8]) {
    const child = bedtwin(
      folder,
      `dataset --recipe small.yaml --count 24 --out ${workers} --workers ${workers}`,
    );
    expect(await once(child, "exit")).toEqual([0, null]);
    made.push(digestsOf(join(folder, `${workers}`)));
  }
  expect(made).toEqual([made[0], made[0], made[0]]);

  const { tasks, version } = JSON.parse(readFileSync(join(folder, "8/job/job.json"), "utf8"));
  expect(tasks).toBeGreaterThanOrEqual(8);
  const code = readdirSync("dist", { recursive: true }).filter((name) => name.endsWith(".js"));
  const digests = code.map((name) => sha256(readFileSync(join("dist", name))));
  expect(version.split("+")[1]).toBe(sha256(digests.sort().join()).slice(0, 8));
});

test("a monitor goes on unaided when its printer is killed in mid-build and started again", async () => {
  const { root, store, notes } = frameFolder();
  const scenario = { machine: BENCH_TOP, layerUm: 50, parts: tall(12) };
  writeFileSync(join(root, "job.json"), JSON.stringify(scenario));
  const start = async (port) => {
    const child = bedtwin(root, `printer job.json --port ${port} --speed max --wait --json`);
    const [line] = await once(createInterface(child.stdout), "line");
    return { child, ...JSON.parse(line) };
  };
  const first = await start(0);
  const killed = once(first.child, "exit");
  const [stop, judged] = [new AbortController(), []];
  const watching = watchSource(first.address, {
    store: store.folder,
    model: blind,
    policy: QUIET,
    signal: stop.signal,
    onNote: (note) => notes.push(note),
    onResult: ({ layer, phase }) => judged.push(`${layer} ${phase}`) === 10 && first.child.kill("SIGKILL"),
  });
  await Promise.race([killed, watching]);
  await start(first.port);
  await until(() => judged.length === 34 && notes.at(-1).startsWith("Waiting"));
  stop.abort();

  expect(await watching).toMatchObject([
    { outcome: null, lastLayer: 5, missed: [] },
    { outcome: "completed", lastLayer: 12, missed: [] },
  ]);
  expect(judged).toEqual([...momentsOf(5), ...momentsOf(12)]);
  expect(notes.join()).toMatch(/Lost the printer.*has left job for another run/);
});
