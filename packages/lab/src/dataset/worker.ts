import { setFlagsFromString } from "node:v8";
import { loadSharp } from "@bedtwin/scene";
import { type DatasetOrder, type TaskResult, taskWriter } from "@bedtwin/synth-data";
import { serveTasks } from "../jobs/serve.ts";

// The heap is so small beside the frames that pass through it that it would be collected in full every ten samples.
// Any more room than this, and a long run of small frames takes more memory than a short one.
setFlagsFromString("--heap-growing-percent=200");

serveTasks<DatasetOrder, TaskResult>(async (order) => {
  // A mask is encoded once, and sooner than threads could share it out.
  const sharp = await loadSharp();
  sharp.concurrency(1);
  sharp.cache(false);
  return taskWriter(order);
});
