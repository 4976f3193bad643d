import type { Segmentation, Segmenter } from "@bedtwin/monitor";
import {
  iouOf,
  type Overlap,
  overlapOf,
  poolOverlaps,
  SpanReader,
  type Spans,
  SURFACE_DEFECTS,
  type SurfaceDefect,
} from "@bedtwin/scene";
import { countsAs } from "./networks/architecture.ts";
import type { TrainingFrame } from "./samples/training-frames.ts";

export interface DefectScore {
  /** The frames in which this kind was visible, and those in which one of its cells scored at least 0.5. */
  visible: number;
  found: number;
  /** The frames without this kind, and those in which some cell scored at least 0.8 all the same. */
  clean: number;
  mistaken: number;
}

export interface ModelScores {
  frames: number;
  /** Intersection over union of melted metal, over all the frames after exposure. */
  metalIou: number;
  /** Empty for a model that knows no defects. */
  defects: Partial<Record<SurfaceDefect, DefectScore>>;
}

/** Scores the model on each frame, without the rules of size and persistence that the monitor adds. */
export async function evaluate(
  segmenter: Segmenter,
  frames: readonly TrainingFrame[],
  kinds: readonly SurfaceDefect[] = SURFACE_DEFECTS,
): Promise<ModelScores> {
  const scores = SURFACE_DEFECTS.map(() => ({ visible: 0, found: 0, clean: 0, mistaken: 0 }));
  const overlaps: Overlap[] = [];
  for (const { bed, phase, metal, defects, before, needsBefore } of frames) {
    const seen = await segmenter.segment(bed, phase, needsBefore ? before?.bed : undefined);
    overlaps.push(overlapOf(seen.metal, metal));
    const cells = seen.cells.columns * seen.cells.rows;
    for (const [plane, score] of scores.entries()) {
      const present = defects.filter(({ kind }) => countsAs(kind, SURFACE_DEFECTS[plane]));
      const visible = present.filter((defect) => defect.visible);
      const chances = seen.defects.subarray(plane * cells, (plane + 1) * cells);
      if (visible.length > 0) {
        score.visible++;
        if (visible.some(({ spans }) => isMarked(spans, chances, seen.cells))) score.found++;
      } else if (present.length === 0) {
        score.clean++;
        if (chances.some((chance) => chance >= 0.8)) score.mistaken++;
      }
    }
  }
  const byKind = Object.fromEntries(kinds.map((kind) => [kind, scores[SURFACE_DEFECTS.indexOf(kind)]]));
  return { frames: frames.length, metalIou: iouOf(poolOverlaps(overlaps)), defects: byKind };
}

function isMarked(spans: Spans, chances: Float32Array, { columns, cellPx }: Segmentation["cells"]): boolean {
  for (const run = new SpanReader(spans); run.next();) {
    const first = Math.floor(run.row / cellPx) * columns;
    const under = chances.subarray(
      first + Math.floor(run.start / cellPx),
      first + Math.ceil(run.end / cellPx),
    );
    if (under.some((chance) => chance >= 0.5)) return true;
  }
  return false;
}
