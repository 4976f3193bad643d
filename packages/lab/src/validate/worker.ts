// The entry of a campaign's worker: each task is one build, under each monitor in turn.
import { leaveRoomForFrames } from "@bedtwin/sim-printer";
import { serveTasks } from "../jobs/index.ts";
import { buildTasks } from "./tasks.ts";

leaveRoomForFrames();
serveTasks(buildTasks);
