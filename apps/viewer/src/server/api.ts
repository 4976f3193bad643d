// What the server and the page say to each other. Positions are pixels of the job's grid unless named `Mm`.
import type { Defect, PartMetrics, StoredBuild, StoredResult } from "@bedtwin/monitor";
import type { Action, DefectKind, Phase, PixelPolygon as Polygon, Ring } from "@bedtwin/scene";

export type { Polygon, Ring };

/** `unjudged` is planned metal in a frame that the monitor could not judge. */
export type Material = "matching" | "missing" | "extra" | "support" | "unjudged";

/** A run of layers, drawn with the outlines of the one that disagrees most with its reference. */
export interface Slab {
  firstLayer: number;
  lastLayer: number;
  shapes: Partial<Record<Material, Polygon[]>>;
  /** The materials in which this slab hides the top of the one below, but for narrow ledges. */
  covers: Material[];
}

export type BuildState = "building" | "paused" | "completed" | "stopped" | "crashed" | "disconnected";

export interface BuildSummary extends Pick<StoredBuild, "id" | "startedAt"> {
  name: string;
  state: BuildState;
}

export interface BuildList {
  /** Newest first. */
  builds: BuildSummary[];
  /** The name of a build that has been asked for and is not in the store yet. */
  starting: string | null;
}

/** A frame's finding, for the timeline. */
export interface Mark {
  layer: number;
  kind: DefectKind | "unjudged";
  action: Action;
}

export interface Progress extends Pick<StoredBuild, "id" | "job" | "printer" | "live" | "lastLayer"> {
  state: BuildState;
  /** Whether the printer can be sent commands. */
  controllable: boolean;
  lastExposedLayer: number;
  layersPerSlab: number;
  /** The marks that came after the cursor that was asked for. */
  marks: Mark[];
  cursor: number;
}

export interface Finding extends Omit<Defect, "spans" | "outline"> {
  outline: Polygon[];
}

export interface FrameView extends Pick<StoredResult, "phase" | "attempt" | "judged" | "action" | "reason"> {
  /** What the monitor said of the last stroke, if the layer was recoated after this frame. */
  afterwards: string | null;
  findings: Finding[];
  /** The kept picture that is nearest to this frame, which may be another layer's. */
  picture: { layer: number; url: string } | null;
}

export interface LayerView {
  layer: number;
  /** The gravest attempt of each phase that has a result. */
  verdicts: Partial<Record<Phase, { action: Action; findings: number }>>;
  frame: FrameView | null;
  /** This layer, or the one before while this one waits for the laser. The fields below describe it. */
  exposedLayer: number;
  /** The layers since the last whole slab below the exposed layer, which comes last and alone. */
  top: Slab[];
  parts: PartMetrics[];
  /** Where to write each part's id. */
  labels: { id: number; x: number; y: number }[];
}
