// The entry of a campaign's worker: each task is one build, under each monitor in turn.
import { useCores } from "@bedtwin/monitor";
import { tuneHeapForFrames, serveTasks } from "@bedtwin/runtime";
import { buildTasks, type CampaignSetup } from "./tasks.ts";

tuneHeapForFrames();
serveTasks((setup: CampaignSetup, { threads }) => {
  useCores(threads);
  return buildTasks(setup);
});
