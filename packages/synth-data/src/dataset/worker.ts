import { tuneHeapForFrames, serveTasks } from "@bedtwin/runtime";
import { loadSharp } from "@bedtwin/scene";
import type { DatasetSetup } from "./dataset-job.ts";
import { type TaskResult, taskWriter } from "./write-task.ts";

serveTasks<DatasetSetup, TaskResult>(async (order) => {
  tuneHeapForFrames(order.meanPixels);
  // A mask is encoded once, and sooner than threads could share it out.
  const sharp = await loadSharp();
  sharp.concurrency(1);
  sharp.cache(false);
  return taskWriter(order);
});
