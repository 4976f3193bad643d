// The entry of the process that `Redrawer` starts. It is asked one thing at a time.
import { serveParent } from "@bedtwin/runtime";
import type { EncodedFrame, Moment } from "@bedtwin/scene";
import { BuildRedrawer } from "./replay.ts";

let last: { scenario: string; replay: BuildRedrawer } | undefined;

const api = {
  /** `scenario` is JSON. */
  async frames(scenario: string, moment: Moment): Promise<EncodedFrame[]> {
    if (last?.scenario !== scenario)
      last = { scenario, replay: await BuildRedrawer.of(JSON.parse(scenario)) };
    return last.replay.frames(moment);
  },
};
export type RedrawApi = typeof api;

serveParent(api);
