// Too slow to run on every version of Node.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { WorkerPool } from "@bedtwin/runtime";
import { encodeGrey } from "@bedtwin/scene";
import { InferenceSession } from "onnxruntime-node";
import { expect, onTestFinished, test, vi } from "vitest";
import { frameFolder, frameOf } from "../../packages/monitor/test/frame-folder.ts";

const WORKER = fileURLToPath(new URL("inference-worker.js", import.meta.url));

test("four workers that are stopped while they run the model, 20 times over, all exit with 0", async () => {
  const endings = [];
  const onChild = ({ process: child }) => endings.push(once(child, "exit"));
  subscribe("child_process", onChild);
  onTestFinished(() => void unsubscribe("child_process", onChild));
  for (let round = 0; round < 20; round++) {
    const pool = new WorkerPool(WORKER, {}, 4);
    const calls = [];
    const atWork = () =>
      new Promise((resolve) => calls.push(pool.call({}, resolve).catch(({ code }) => (resolve(), code))));
    await Promise.all(Array.from({ length: pool.size }, atWork));
    await pool.close();
    expect(await Promise.all(calls)).toEqual(Array(4).fill("interrupted"));
  }
  expect(await Promise.all(endings)).toEqual(Array.from({ length: 80 }, () => [0, null]));
}, 600_000);

test("20 builds load the model once, and memory levels off over their 3,500 layers", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const create = vi.spyOn(InferenceSession, "create");
  const { put, judgeAll, folder } = frameFolder();
  const formats = ["png", "jpeg"];
  const frames = await Promise.all(
    Array.from({ length: 8 }, (_, at) => encodeGrey(frameOf(at), formats[at >> 2])),
  );
  const residentMb = [];
  let judged = 0;
  for (let build = 0; build < 20; build++) {
    for (let layer = 1; layer <= 175; layer++)
      put(`job ${build}/${layer}.${formats[build % 2]}`, frames[4 * (build % 2) + (layer % 4)]);
    await judgeAll({ model: "bedtwin", onResult: (result) => (judged += result.judged) });
    rmSync(join(folder, `job ${build}`), { recursive: true });
    collect();
    residentMb.push(process.memoryUsage.rss() / 1e6);
  }
  expect([judged, create.mock.calls.length]).toEqual([3500, 1]);
  // One decoded frame kept for each layer between these would take 35 MB.
  const least = (first) => Math.min(...residentMb.slice(first, first + 5));
  expect(least(15) - least(5)).toBeLessThan(20);
}, 600_000);
