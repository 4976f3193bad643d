import { setFlagsFromString } from "node:v8";
import { loadSharp } from "@bedtwin/scene";
import { type TaskResult, taskWriter } from "@bedtwin/synth-data";
import { serveTasks } from "../jobs/serve.ts";
import type { DatasetSetup } from "./dataset-job.ts";

/**
 * The heap is so small beside large frames that it would be collected in full every ten samples. With small frames,
 * the same room would only fill with garbage, and a long run would take more memory than a short one.
 */
const HEAP_ROOM = { leastPercent: 20, mostPercent: 200, pixelsPerPercent: 1000 };

serveTasks<DatasetSetup, TaskResult>(async (order) => {
  const wanted = Math.round(order.meanPixels / HEAP_ROOM.pixelsPerPercent);
  const percent = Math.max(HEAP_ROOM.leastPercent, Math.min(HEAP_ROOM.mostPercent, wanted));
  setFlagsFromString(`--heap-growing-percent=${percent}`);
  // A mask is encoded once, and sooner than threads could share it out.
  const sharp = await loadSharp();
  sharp.concurrency(1);
  sharp.cache(false);
  return taskWriter(order);
});
