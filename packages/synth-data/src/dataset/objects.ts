import {
  countPixels,
  type GreyImage,
  type Grid,
  intersectSpans,
  mapSpans,
  measureSpans,
  type Point,
  runAt,
  sizeAcross,
  SpanReader,
  type Spans,
  splitSpans,
  SUPPORT,
  type SurfaceDefect,
  uniteSpans,
} from "@bedtwin/scene";
import type { Labels } from "../bed/surface.ts";
import type { FrameLabels } from "../camera/frame-labels.ts";
import { isWellLit } from "../camera/visibility.ts";
import { CLASSES, IGNORE, type SampleObject } from "./sample.ts";

/** Where defects overlap, the earlier lies on top. */
const FROM_THE_TOP: SurfaceDefect[] = [
  "debris",
  "super-elevation",
  "streak",
  "hopping",
  "short-feed",
  "anomaly",
  "spatter",
];

/** Less than this of a defect, at the frame's edge or from under another, cannot be told for what it is. */
const LEAST = { pixels: 4, share: 0.15 };

/** The picture that the labels are for. */
interface Picture {
  image: GreyImage;
  /** On average. */
  mmPerPx: number;
}

interface Candidate extends Pick<SampleObject, "class" | "visible" | "part" | "cause"> {
  inView: Spans;
  onBed: Spans;
}

/** Gives each pixel of a view to one object at most, so that every format tells the same story. */
export function objectsOf(
  view: FrameLabels,
  bed: Labels,
  grid: Grid,
  { image, mmPerPx }: Picture,
): { objects: SampleObject[]; instances: Spans; classes: Spans } {
  const defects = FROM_THE_TOP.flatMap((kind) => defectsOf(kind, view, bed));
  const candidates = [...metalOf(view, bed), ...defects.toSorted((a, b) => +b.visible - +a.visible)];
  const ranks = uniteSpans(candidates.map(({ inView }, at) => mapSpans(inView, () => at + 1)));
  const shown = [...splitSpans(ranks)].sort(([a], [b]) => a - b);
  const objects = shown.map(([rank, spans], at): SampleObject => {
    const { inView: _, onBed, ...candidate } = candidates[rank - 1];
    const region = measureSpans(onBed, grid);
    const areaPx = countPixels(spans);
    // Truth judges a whole defect, under the light of the bed's middle.
    const showsHere = (): boolean =>
      areaPx >= Math.max(LEAST.pixels, (LEAST.share * region.areaMm2) / mmPerPx ** 2) &&
      isWellLit(spans, image);
    return {
      id: at + 1,
      ...candidate,
      visible: candidate.visible && (candidate.cause === null || showsHere()),
      box: boxOf(spans),
      areaPx,
      sizeMm: toThousandths(sizeAcross(region)),
      areaMm2: toThousandths(region.areaMm2),
      centreMm: region.centroid.map(toThousandths) as Point,
    };
  });
  const ids = new Map(shown.map(([rank], at) => [rank, at + 1]));
  const instances = mapSpans(ranks, (rank) => ids.get(rank)!);
  const classIds = objects.map((object) => (object.visible ? CLASSES.indexOf(object.class) : IGNORE));
  const classes = uniteSpans([
    mapSpans(instances, (id) => classIds[id - 1]),
    mapSpans(view.hidden, () => IGNORE),
  ]);
  return { objects, instances, classes };
}

function metalOf({ parts, supports }: FrameLabels, { melted }: Labels): Candidate[] {
  const onBed = splitSpans(melted);
  const each = (spans: Spans, name: "part" | "support", bit: number): Candidate[] =>
    [...splitSpans(spans)]
      .sort(([a], [b]) => a - b)
      .map(([part, inView]) => ({
        class: name,
        visible: true,
        part,
        cause: null,
        inView,
        onBed: onBed.get(part + bit)!,
      }));
  return [...each(parts, "part", 0), ...each(supports, "support", SUPPORT)];
}

/** Marks that overlap are one object, as the lumps of a torn strip are. */
function defectsOf(kind: SurfaceDefect, { defects }: FrameLabels, { marks }: Labels): Candidate[] {
  let found: Candidate[] = [];
  for (const { key, visible, part = null, cause, spans } of defects.filter(
    (defect) => defect.kind === kind,
  )) {
    const own = marks.find((mark) => mark.kind === kind && mark.key === key)!.spans;
    const joined = found.filter(
      (other) => other.visible === visible && intersectSpans(other.onBed, own).length > 0,
    );
    found = found.filter((other) => !joined.includes(other));
    found.push({
      class: kind,
      visible,
      part: joined.every((other) => other.part === part) ? part : null,
      cause: joined[0]?.cause ?? cause,
      inView: uniteSpans([spans, ...joined.map(({ inView }) => inView)]),
      onBed: uniteSpans([own, ...joined.map(({ onBed }) => onBed)]),
    });
  }
  return found;
}

function boxOf(spans: Spans): SampleObject["box"] {
  let [left, right] = [Infinity, 0];
  for (const run = new SpanReader(spans); run.next();) {
    left = Math.min(left, run.start);
    right = Math.max(right, run.end);
  }
  const top = runAt(spans, 0).row;
  return [left, top, right - left, runAt(spans, -1).row + 1 - top];
}

/** To a thousandth, which keeps the files short. */
export function toThousandths(value: number): number {
  return Math.round(value * 1000) / 1000;
}
