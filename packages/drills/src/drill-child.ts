// The entry of the process that runs one attempt, or draws the guide. The seed and the truth stay in here.
import { serveParent } from "@bedtwin/runtime";
import type { Debrief, Move, Opening, Turn } from "./api.ts";
import type { Attempt } from "./attempt.ts";
import type { Drill } from "./drill-file.ts";
import { DrillPlate } from "./drill-plate.ts";
import { drawGuide } from "./guide.ts";
import { Quiz } from "./quiz.ts";
import { Watch } from "./watch/watch.ts";

let attempt: Attempt;
let last: Promise<unknown> = Promise.resolve();

/** An order may arrive while a frame is still being encoded. */
function inTurn<T>(step: () => Promise<T>): Promise<T> {
  const result = last.then(step);
  last = result.catch(() => {});
  return result;
}

const api = {
  async open(drill: Drill, seed: number, help: boolean): Promise<Opening> {
    attempt = new (drill.questions ? Quiz : Watch)(drill, await DrillPlate.set(drill), seed, help);
    return attempt.open();
  },
  move: (move: Move): Promise<Turn> => inTurn(() => attempt.move(move)),
  debrief: (): Promise<Debrief> => inTurn(() => attempt.debrief()),
  drawGuide,
};

export type DrillApi = typeof api;

serveParent(api);
