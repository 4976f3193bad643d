// The entry of the process that `Redrawer` starts. It is asked one thing at a time.
import { type EncodedFrame, type Moment, serveParent } from "@bedtwin/scene";
import { Replay } from "./replay.ts";

let last: { scenario: string; replay: Replay } | undefined;

const api = {
  /** `scenario` is JSON. */
  async frames(scenario: string, moment: Moment): Promise<EncodedFrame[]> {
    if (last?.scenario !== scenario) last = { scenario, replay: await Replay.of(JSON.parse(scenario)) };
    return last.replay.frames(moment);
  },
};
export type RedrawApi = typeof api;

serveParent(api);
