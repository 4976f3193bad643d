import { PATCH_CLASSES, type PatchClass } from "@bedtwin/monitor";
import { countRuns, PATCH_PX, type Point, runAt, SpanReader, type Spans } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import { BuildCache } from "./build-cache.ts";
import type { TrainingFrame } from "./training-frames.ts";

/** Less of a defect than this in a patch is only its edge, unless that is all there is for some way round. */
const LEAST_DEFECT_PX = 20;
const NEARBY_PX = 6;

/** Past so many tries, the builds at hand have no patch of a class, and another is drawn. */
const TRIES = 200;

export interface LabelledPatch {
  frame: TrainingFrame;
  /** Its top left pixel. */
  at: Point;
  label: PatchClass;
}

/** A patch is judged without the frame before. */
export function shelfOfRecoats(seed: number, usualSteps: number): BuildCache<TrainingFrame> {
  return new BuildCache(seed, usualSteps, (frames) =>
    frames.filter(({ phase, needsBefore }) => phase === "recoat" && !needsBefore),
  );
}

/** A patch of a class that is picked from `labels`. */
export function drawPatch(
  shelf: BuildCache<TrainingFrame>,
  labels: readonly PatchClass[],
  random: Random,
): LabelledPatch {
  for (let tries = 1, label = random.pick(labels); ; tries++) {
    if (tries % TRIES === 0) label = random.pick(labels);
    const frame = shelf.draw(random);
    const at = findPatch(frame, label, random);
    if (at) return { frame, at, label };
  }
}

/** Where a patch of this class, and of no other, lies in a frame, if one random try finds one. */
function findPatch(frame: TrainingFrame, label: PatchClass, random: Random): Point | undefined {
  const { bed, defects } = frame;
  const target = defects.find(({ kind, visible }) => visible && kind === label)?.spans;
  if (!target && label !== "normal") return undefined;
  const [column, row] = target
    ? pixelOf(target, random)
    : [bed.width, bed.height].map((side) => side * random.next());
  const start = (inside: number, size: number): number =>
    Math.max(0, Math.min(size - PATCH_PX, Math.round(inside - PATCH_PX * random.next())));
  const at: Point = [start(column, bed.width), start(row, bed.height)];
  const rivals = defects.filter(
    ({ kind, visible }) => kind !== label && PATCH_CLASSES.includes(kind) && (visible || !target),
  );
  if (rivals.some(({ spans }) => pixelsIn(spans, at, 0) > 0)) return undefined;
  if (!target) return at;
  return pixelsIn(target, at, 0) >= Math.min(LEAST_DEFECT_PX, pixelsIn(target, at, NEARBY_PX))
    ? at
    : undefined;
}

/** A pixel of a run that is picked at random. */
export function pixelOf(spans: Spans, random: Random): Point {
  const { row, start, end } = runAt(spans, random.integer(0, countRuns(spans) - 1));
  return [random.between(start, end), row];
}

function pixelsIn(spans: Spans, [left, top]: Point, marginPx: number): number {
  let pixels = 0;
  for (const run = new SpanReader(spans); run.next();) {
    if (run.row < top - marginPx || run.row >= top + PATCH_PX + marginPx) continue;
    const end = Math.min(run.end, left + PATCH_PX + marginPx);
    pixels += Math.max(0, end - Math.max(run.start, left - marginPx));
  }
  return pixels;
}
