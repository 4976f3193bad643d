// A user's real frames with what is known of them, whether they come from a folder, from label files or from a store.
import { isDeepStrictEqual } from "node:util";
import type { RecoatDirection } from "@bedtwin/monitor";
import {
  connectedRegions,
  dilateSpans,
  type GreyImage,
  type Grid,
  intersectSpans,
  type Phase,
  rowsOf,
  type Size,
  type Spans,
  type SurfaceDefect,
} from "@bedtwin/scene";

/** No more than this is read from one source. */
const MOST = { frames: 64, pixels: 56_000_000 };

/** Marks of one kind that lie nearer to each other than this are one defect. */
const JOIN_MM = 4;

/** The ignored zones' cover can bend a streak into something else, so the monitor leaves out this much around them. */
const ZONE_MARGIN_PX = 16;

/** Whatever is not labelled is sound. The masks lie on the bed's grid, and every run has the value 1. */
export interface RealFrame {
  name: string;
  /** Rectified, with any ignored zone covered. */
  bed: GreyImage;
  /** The same in the phase before, where the monitor would have it. */
  before?: GreyImage;
  defects: { kind: SurfaceDefect; spans: Spans }[];
  /** Absent if nobody has outlined the parts. */
  metal?: Spans;
  supports?: Spans;
  /** Where no defect is demanded or denied. */
  ignored: Spans;
  /** Its source puts it in a validation or test split. */
  isForTesting?: boolean;
}

/** How frames were taken. */
export interface RealView {
  phase: Phase;
  grid: Grid;
  recoatDirection: RecoatDirection;
  /** Nobody has said where the bed lies in them. */
  showsChamber: boolean;
}

export interface RealFrames extends RealView {
  frames: RealFrame[];
}

export interface RealSource {
  /** As the user gave it. */
  path: string;
  kind: "healthy" | "labelled" | "reviewed";
  /** One for each view. */
  sets: RealFrames[];
}

export function byView(frames: readonly (readonly [RealView, RealFrame])[]): RealFrames[] {
  const sets: [RealView, RealFrame[]][] = [];
  for (const [view, frame] of frames) {
    const set = sets.find(([other]) => isDeepStrictEqual(other, view));
    if (set) set[1].push(frame);
    else sets.push([view, [frame]]);
  }
  return sets.map(([view, own]) => ({ ...view, frames: own }));
}

export function mostFramesOf({ width, height }: Size): number {
  return Math.max(8, Math.min(MOST.frames, Math.floor(MOST.pixels / (width * height))));
}

/** All that is marked as one kind, as separate defects. */
export function defectsIn(kind: SurfaceDefect, marked: Spans, grid: Grid): RealFrame["defects"] {
  const reach = dilateSpans(marked, grid, Math.round(JOIN_MM / 2 / grid.mmPerPx));
  return connectedRegions(reach).map((group) => ({
    kind,
    spans: intersectSpans(rowsOf(marked, group), group),
  }));
}

export function aroundZones(zones: Spans | undefined, grid: Grid): Spans {
  return zones ? dilateSpans(zones, grid, ZONE_MARGIN_PX) : new Uint16Array();
}
