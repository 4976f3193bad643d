// The entry of a search's worker: each call is one hunt.
import { useCores } from "@bedtwin/monitor";
import { leaveRoomForFrames } from "@bedtwin/scene";
import { serveCalls } from "../../jobs/index.ts";
import type { Setup } from "../tasks.ts";
import { loadMonitor } from "../trial/monitors.ts";
import { Rig } from "../trial/rig.ts";
import { type Bag, type Hunt, Hunter } from "./hunt.ts";

leaveRoomForFrames();
serveCalls<Setup, Hunt, Bag>(async ({ campaign, monitors: [choice], timeoutS }, { threads }) => {
  useCores(threads);
  const hunter = new Hunter(campaign, new Rig(timeoutS), await loadMonitor(choice));
  return (hunt) => hunter.hunt(hunt);
});
