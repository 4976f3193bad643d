// The entry of the process that runs one attempt, or draws the guide. The seed and the truth stay in here.
import { serveParent } from "@bedtwin/runtime";
import type { Debrief, TraineeInput, AttemptStart, AttemptTurn } from "./api.ts";
import type { Attempt } from "./attempt.ts";
import type { Drill } from "./drill-file.ts";
import { DrillPlate } from "./drill-plate.ts";
import { drawGuide } from "./guide.ts";
import { Quiz } from "./quiz.ts";
import { Watch } from "./watch/watch.ts";

let attempt: Attempt;

const api = {
  async open(drill: Drill, seed: number, help: boolean): Promise<AttemptStart> {
    attempt = new (drill.questions ? Quiz : Watch)(drill, await DrillPlate.create(drill), seed, help);
    return attempt.open();
  },
  move: (move: TraineeInput): Promise<AttemptTurn> => attempt.move(move),
  debrief: (): Promise<Debrief> => attempt.debrief(),
  drawGuide,
};

export type DrillApi = typeof api;

serveParent(api);
