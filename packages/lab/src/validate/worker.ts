// The entry of a campaign's worker: each task is one build, under each monitor in turn.
import { useCores } from "@bedtwin/monitor";
import { leaveRoomForFrames } from "@bedtwin/scene";
import { serveTasks } from "../jobs/index.ts";
import { buildTasks, type Setup } from "./tasks.ts";

leaveRoomForFrames();
serveTasks((setup: Setup, { threads }) => {
  useCores(threads);
  return buildTasks(setup);
});
