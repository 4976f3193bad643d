// A monitor for tests to kill. It prints each result as the command does: once it has been told of it.
import { writeSync } from "node:fs";
import { watchSource } from "../src/index.ts";
import { thresholdSegmenter } from "./drawing.ts";

const [source, store, mostResults] = process.argv.slice(2);
let count = 0;
await watchSource(source, {
  store,
  model: thresholdSegmenter,
  phase: "exposure",
  bedMm: 80,
  recoatAxis: "x",
  once: true,
  onResult({ layer, phase }) {
    writeSync(1, `${layer} ${phase}\n`);
    // On a busy computer the kill may be slow to come, and the build must not end first.
    if (++count >= Number(mostResults)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);
  },
}).catch(({ code, message }) => {
  console.error(code, message);
  process.exitCode = 1;
});
