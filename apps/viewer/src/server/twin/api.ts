// What the server and the page say to each other about driving a printer.
import type { FrameResult, RecoatDirection } from "@bedtwin/monitor";
import type { PixelPolygon, Point, Scenario } from "@bedtwin/scene";
import type { FaultSpec } from "@bedtwin/synth-data";

/** A field of a fault. One that is left out is drawn from the seed. */
export interface FaultField {
  name: string;
  type: "number" | "integer" | "point" | "part" | "choice";
  description?: string;
  min?: number;
  max?: number;
  choices?: string[];
}

export interface FaultForm {
  kind: string;
  isOfCamera: boolean;
  /** Left out for a fault that lasts until something is done about it. */
  usualLayers?: number;
  fields: FaultField[];
}

/** What a new build can be made of. */
export interface Catalogue {
  scenarios: string[];
  machines: string[];
  policies: string[];
  faults: FaultForm[];
  maxUploadMb: number;
  /** The build that the viewer's printer is busy with. */
  running: { id: number; name: string } | null;
}

/** A scenario whose files are uploads, named by their keys. */
export type Draft = Omit<Scenario<FaultSpec>, "machine"> & {
  machine: string | Scenario<FaultSpec>["machine"];
};

export interface PartPreview {
  id: number;
  name: string;
  at: Point;
  sizeMm: [number, number, number];
  /** Cuts at even heights from the bottom up, in pixels of the grid. */
  contours: PixelPolygon[][];
}

export interface Preview {
  bedMm: Point;
  mmPerPx: number;
  recoatDirection: RecoatDirection;
  layerCount: number;
  parts: PartPreview[];
  notes: string[];
}

/** What the page needs, besides a build's progress, to drive it. */
export interface PrinterControls {
  /** Null unless this viewer runs the build, so that faults can be injected. */
  twin: { layersPerSecond: number | null; faults: FaultSpec[] } | null;
  /** Why this viewer's printer or its monitor gave up on the build. */
  failure: string | null;
  /** Whether the build has a scenario to save. */
  isSavable: boolean;
  /** The verdict that the printer is held for, if the policy wants it confirmed. */
  question: Pick<FrameResult, "layer" | "phase" | "attempt" | "action" | "reason" | "suggestion"> | null;
}
