// The entry of a search's worker: each call is one hunt.
import { leaveRoomForFrames } from "@bedtwin/sim-printer";
import { serveCalls } from "../../jobs/index.ts";
import { hunter } from "./hunt.ts";

leaveRoomForFrames();
serveCalls(hunter);
