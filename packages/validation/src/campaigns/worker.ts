// The entry of a campaign's worker: each task is one build, under each monitor in turn.
import { useCores } from "@bedtwin/monitor";
import { leaveRoomForFrames, serveTasks } from "@bedtwin/runtime";
import { buildTasks, type CampaignSetup } from "./tasks.ts";

leaveRoomForFrames();
serveTasks((setup: CampaignSetup, { threads }) => {
  useCores(threads);
  return buildTasks(setup);
});
