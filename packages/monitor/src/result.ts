import type {
  Action,
  Box,
  Calibration,
  DefectKind,
  Direction,
  Grid,
  Moment,
  Point,
  Spans,
} from "@bedtwin/scene";
import type { Grounds } from "./grounds.ts";
import type { MetricValues } from "./measure/metrics/metrics.ts";
import type { SettingOrigins } from "./setting-origins.ts";

/** Where the recoater travels, or only along which axis if nobody has said which way. */
export type RecoatDirection = Direction | "x" | "y";

/** What a machine says about the build that it is running. */
export interface BuildJob {
  /** The machine's own name for this run of the job; no two runs share one. */
  build: string;
  name: string;
  machine: string;
  grid: Grid;
  /** Null if nobody has said. */
  layerUm: number | null;
  layerCount: number;
  recoatDirection: RecoatDirection;
  calibration: Calibration;
  parts: { id: number; name: string }[];
  /** Who gave each setting, by its name in the config. */
  origins?: SettingOrigins;
  /** How many bits of a frame's samples hold data. */
  bits?: number;
  /** Polygons that are not judged, each as x, y, x, y, … in the frame's pixels. */
  ignore?: readonly (readonly number[])[];
  /** More polygons that are not judged, in the grid's pixels. Reviewers marked them before this judging began. */
  reviewedZones?: number[][];
  /** A round bed is the ellipse within the corners. */
  bedShape?: "rectangle" | "round";
  /** The layers of the whole job, if the machine was told to end it sooner, at `layerCount`. */
  plannedLayerCount?: number;
  /** The frames were drawn by the simulator. */
  isSimulated?: boolean;
  /** The monitor sent the machine no verdicts. */
  isObserveOnly?: boolean;
}

export interface Defect {
  kind: DefectKind;
  box: Box;
  /** Closed polygons in bed millimetres. Holes are polygons too, so fill them by the even-odd rule. */
  outline: Point[][];
  /** How far across it is: a streak's width, a lump's diameter. */
  sizeMm: number;
  areaMm2: number;
  /** From 0 to 1. */
  confidence: number;
  /** The ids of the parts that it touches. */
  parts: number[];
  spans: Spans;
}

/** A defect without its mask, which makes it plain JSON. */
export type PlainDefect = Omit<Defect, "spans">;

export function plainDefect({ kind, box, outline, sizeMm, areaMm2, confidence, parts }: Defect): PlainDefect {
  return { kind, box, outline, sizeMm, areaMm2, confidence, parts };
}

/** One part in one layer. Area, centroid and match are as measured, before any correction for bias or alignment. */
export interface PartMetrics extends MetricValues {
  id: number;
  areaMm2: number;
  referenceAreaMm2: number;
  /** The area without the camera's bias. Null until a layer has shown that bias. */
  correctedAreaMm2: number | null;
}

/** A defect, or one of the two problems of the camera itself. */
export type IncidentKind = DefectKind | "unjudged" | "camera-moved";

/** One defect or camera problem, tracked over the layers that show it. */
export interface Incident {
  /** Counts from 1 within a build. */
  id: number;
  kind: IncidentKind;
  firstLayer: number;
  lastLayer: number;
  /** All the parts that it has touched. */
  parts: number[];
  /** All that it has covered. Null for a problem of the camera. */
  box: Box | null;
  peakAreaMm2: number;
  /** The strongest that it has asked for so far, with the reason and the suggestion given then. */
  action: Action;
  reason: string;
  suggestion: string;
}

export function belongsTo({ kind, box }: Incident, defect: PlainDefect): boolean {
  if (!box || kind !== defect.kind) return false;
  const [min, max] = box;
  return defect.box.every(([x, y]) => x >= min[0] && x <= max[0] && y >= min[1] && y <= max[1]);
}

/** All that the monitor concludes from one frame. */
export interface FrameResult extends Moment {
  /** False when the frame is too dark, blank or otherwise unfit to say anything about the bed. */
  judged: boolean;
  /** The powder's grain did not show, as behind a fogged window, so a faint defect may not have shown either. */
  isLowContrast?: true;
  action: Action;
  /** One sentence for the operator. */
  reason: string;
  /** What the operator could do about it. Empty when nothing is wrong. */
  suggestion: string;
  /** The policy wants the operator to confirm the action. */
  confirm: boolean;
  /** The latest state of each incident that this frame showed. */
  incidents: Incident[];
  /** Those that this frame raised or escalated, with what each asks for now. Only these are news to the operator. */
  notify: Pick<Incident, "id" | "action" | "reason" | "suggestion">[];
  defects: Defect[];
  /** For each defect in turn, and then for any problem of the camera. Absent if the frame shows neither. */
  grounds?: Grounds[];
  /** Empty after a recoat, and without a reference. */
  parts: PartMetrics[];
  /** The melted metal that was seen, valued by part id; `UNPLANNED` where it belongs to no part. */
  observed: Spans;
  /** An outside monitor gave no mask of the metal, so `observed` says nothing. */
  lacksMetalMask?: boolean;
  /** What an outside monitor's command wrote to stderr while it judged this frame. */
  stderr?: string;
}

/** The value, in `FrameResult.observed`, of metal that belongs to no part. */
export const UNPLANNED = 0x8000;
