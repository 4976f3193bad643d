import {
  dilateSpans,
  type Grid,
  intersectSpans,
  mapSpans,
  rowsOf,
  type Spans,
  splitSpans,
  uniteSpans,
} from "@bedtwin/scene";
import { UNPLANNED } from "../../result.ts";
import { Attributor } from "./attribution.ts";

/** The ways to say which part a piece of metal belongs to. The first is the default. */
export const ANNOTATIONS = ["tracking", "7x7"] as const;
export type Annotation = (typeof ANNOTATIONS)[number];

/** Half of the segmentation paper's kernel, which is 1 mm at its 3 pixels a millimetre. */
const KERNEL_REACH_PX = 3;

export interface Annotated {
  /** All the metal, valued by part id or `UNPLANNED`. */
  observed: Spans;
  /** What each part is measured by. */
  byPart: ReadonlyMap<number, Spans>;
}

/** `aligned` is `planned`, moved to where the camera shows it. One annotator follows one build. */
export type Annotator = (metal: Spans, planned: Spans, aligned: Spans) => Annotated;

export function annotatorOf(annotation: Annotation, grid: Grid): Annotator {
  if (annotation === "7x7") return (metal, planned) => underDilatedParts(metal, planned, grid);
  const attributor = new Attributor(grid);
  return (metal, _, aligned) => {
    const observed = attributor.attribute(metal, aligned);
    return { observed, byPart: splitSpans(observed) };
  };
}

/** The paper's method takes each part by itself, so metal between two close parts counts for both. */
function underDilatedParts(metal: Spans, planned: Spans, grid: Grid): Annotated {
  const byPart = new Map(
    [...splitSpans(planned)].map(([id, part]) => {
      const dilated = dilateSpans(part, grid, KERNEL_REACH_PX);
      return [id, mapSpans(intersectSpans(rowsOf(metal, dilated), dilated), () => id)];
    }),
  );
  const observed = uniteSpans([
    intersectSpans(planned, metal),
    ...byPart.values(),
    mapSpans(metal, () => UNPLANNED),
  ]);
  return { observed, byPart };
}
