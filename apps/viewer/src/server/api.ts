// What the server and the page say to each other. Outlines are in pixels of the job's grid, and boxes in millimetres.
import type {
  Chart,
  ChartName,
  Defect,
  Incident,
  IncidentKind,
  PartMetrics,
  SectionLimits,
  StoredBuild,
  StoredResult,
} from "@bedtwin/monitor";
import type { Action, Box, Moment, Outcome, Phase, PixelPolygon as Polygon, Ring } from "@bedtwin/scene";
import type { TruthKind } from "@bedtwin/synth-data";

export type { Polygon, Ring };

/** What the 3D stack is made of: the metal that was seen, the metal that was planned, or how they compare. */
export type StackMode = "difference" | "observed" | "reference";

/** `unjudged` is planned metal in a frame that the monitor could not judge. */
export type StackMaterial =
  | "matching"
  | "missing"
  | "extra"
  | "observed"
  | "planned"
  | "support"
  | "unjudged";

export type Shapes = Partial<Record<StackMaterial, Polygon[]>>;

export interface LayerRange {
  firstLayer: number;
  lastLayer: number;
}

/** A run of layers, drawn with the outlines of the one that disagrees most with its reference. */
export interface Slab extends LayerRange {
  shapes: Shapes;
  /** The materials in which this slab hides the top of the one below, but for narrow ledges. */
  covers: StackMaterial[];
}

/**
 * A `disconnected` build's monitor is waiting for its printer, and an `interrupted` one's has gone. `recorded` is a
 * folder's build that nobody watches any more. A folder does not say how a build ended.
 */
export type BuildState = "building" | "paused" | Outcome | "disconnected" | "interrupted" | "recorded";

export interface BuildSummary extends Pick<StoredBuild, "id" | "startedAt" | "lastLayer"> {
  name: string;
  machine: string;
  state: BuildState;
  layerCount: number;
  partNames: string[];
  kinds: IncidentKind[];
}

/** Another monitor's results for the same build. */
export interface PeerBuild {
  id: number;
  monitor: string;
}

export interface BuildList {
  /** Newest first. */
  builds: BuildSummary[];
  /** The name of a build that has been asked for and is not in the store yet. */
  starting: string | null;
}

/** A frame's finding, for the timeline. */
export interface TimelineMark {
  layer: number;
  kind: IncidentKind;
  action: Action;
}

/** An incident that has a place on the bed, with its outline from the frame in which it was largest. */
export interface IncidentMarker extends Pick<Incident, "id" | "kind" | "parts" | "action">, LayerRange {
  outline: Polygon[];
}

export interface PauseView {
  reason: string;
  /** The verdict that the printer is held for, if the policy wants it confirmed. */
  question: Pick<StoredResult, "layer" | "action" | "reason" | "suggestion"> | null;
}

export interface BuildProgress extends Pick<StoredBuild, "id" | "job" | "printer" | "live" | "startedAt"> {
  state: BuildState;
  monitor: string;
  isOutsideMonitor: boolean;
  /** Whether the printer can be sent commands. */
  controllable: boolean;
  /** Null unless the printer is paused. */
  pause: PauseView | null;
  /** The lowest and highest layers that have a result. A recording may begin in the middle of its build. */
  firstLayer: number;
  lastLayer: number;
  lastExposedLayer: number;
  /** The highest layer that the views make room for. */
  topLayer: number;
  /** Changes when a frame comes late, which outdates what was fetched of the layers that had been done. */
  revision: number;
  layersPerSlab: number;
  charts: Chart[];
  /** Changes with what the simulation has told of its scenario and its truth. Null for a real build. */
  simulation: number | null;
  /** The marks that came, and the spots that changed, after the cursor that was asked for. */
  marks: TimelineMark[];
  spots: IncidentMarker[];
  cursor: number;
}

export interface FindingView extends Omit<Defect, "spans" | "outline"> {
  outline: Polygon[];
  /** The number of the incident that it belongs to. */
  incident?: number;
}

export type IncidentView = Pick<Incident, "id" | "kind" | "firstLayer">;

/** A picture of the bed, which may be another moment's than the one that was asked for. */
export interface PhotoView extends Moment {
  /** In base64, so that the picture reaches the page together with what is drawn over it. */
  jpeg: string;
  /** Those of the whole picture, of which the JPEG may be a smaller copy. */
  width: number;
  height: number;
  /** For the camera's own view, the mean over the bed. */
  mmPerPx: number;
  /** For the camera's own view: where evenly spaced points of the bed lie in it, in rows from the back left. */
  lattice: [x: number, y: number][][] | null;
}

export interface FrameView
  extends Moment, Pick<StoredResult, "judged" | "action" | "reason" | "suggestion" | "stderr"> {
  /** What has been done about it since, which outdates the suggestion. */
  followUp?: string;
  openIncidents: IncidentView[];
  /** The camera gave no picture at this moment. */
  isMissing: boolean;
  /** Every attempt at this layer and phase, in order. */
  attempts: number[];
  lamps: number;
  findings: FindingView[];
  /**
   * How many findings can say why they were raised. This is one more than the number of defects if the camera has a
   * problem too.
   */
  explained: number;
  /** The layer's plan and, after exposure, where the metal departs from it. */
  shapes: Shapes;
  /** The kept picture that is nearest to this frame. */
  photo: PhotoView | null;
  /** That is not the picture that was asked for, and the build's scenario can draw it again. */
  isRedrawable: boolean;
}

/** One part in one layer, with its value in each chart. */
export type PartReading = Pick<PartMetrics, "id" | "areaMm2" | "correctedAreaMm2" | "referenceAreaMm2"> &
  Partial<Record<ChartName, number | null>>;

export interface LayerView {
  layer: number;
  /** The gravest attempt of each phase that has a result. */
  verdicts: Partial<Record<Phase, { action: Action; findings: number }>>;
  frame: FrameView | null;
  /** This layer, or the one before while this one waits for the laser. The fields below describe it. */
  exposedLayer: number;
  /** The layers since the last whole slab below the exposed layer, which comes last and alone. */
  top: Slab[];
  parts: PartReading[];
  /** Where to write each part's id. */
  labels: { id: number; x: number; y: number }[];
}

export type Extremes = Partial<Record<ChartName, [low: number, high: number]>>;

/** A column of the charts: what one part measured in these layers, and what any did. */
export interface TrendColumn extends LayerRange {
  part: Extremes;
  all: Extremes;
  /** Those of the part's section in the middle layer. */
  limits: SectionLimits;
}

/** `faint` never showed clearly in a picture, and `camera` is a fault of the camera, which no finding can name. */
export type EventGrade = "hit" | "miss" | "false" | "faint" | "camera";

/** Something that really happened or, if its grade is `false`, a run of findings that nothing accounts for. */
export interface GradedEvent extends LayerRange {
  kind: TruthKind;
  grade: EventGrade;
  caughtLayer: number | null;
  part: number | null;
  /** All that it ever covered; of false findings, the first. */
  box: Box;
}

export interface Truth {
  /** The truth of a live build lags behind its frames, and is known only up to here. */
  lastLayer: number;
  events: GradedEvent[];
  /** `index` is a finding's place among those of its frame. */
  falseFindings: (Moment & { index: number })[];
}
