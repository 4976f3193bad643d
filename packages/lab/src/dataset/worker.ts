import { leaveRoomForFrames, loadSharp } from "@bedtwin/scene";
import { type TaskResult, taskWriter } from "@bedtwin/synth-data";
import { serveTasks } from "../jobs/serve.ts";
import type { DatasetSetup } from "./dataset-job.ts";

serveTasks<DatasetSetup, TaskResult>(async (order) => {
  leaveRoomForFrames(order.meanPixels);
  // A mask is encoded once, and sooner than threads could share it out.
  const sharp = await loadSharp();
  sharp.concurrency(1);
  sharp.cache(false);
  return taskWriter(order);
});
