// What the server and the page say to each other about driving a printer.
import type { RecoatDirection } from "@bedtwin/monitor";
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
  materials: string[];
  policies: string[];
  /** Those that were given at start-up, and `bedtwin`. A build names one by its place here. */
  monitors: string[];
  faults: FaultForm[];
  maxUploadMb: number;
  /** The build that the viewer's printer is busy with. */
  running: { id: number; name: string } | null;
}

/** A scenario whose files are uploads, named by their keys. */
export type Draft = Omit<Scenario<FaultSpec>, "machine"> & {
  machine: string | Scenario<FaultSpec>["machine"];
};

/** Files that have been dropped on a job, by their keys. */
export interface Drop {
  dropped: string[];
  /** Those that came before, newest first. */
  earlier: string[];
  /** The job's parts so far, and those of their files that the server was found to lack. */
  parts: Draft["parts"];
  lost: string[];
  /** A scenario that came before, and still lacks a file. */
  waiting?: string;
}

/** The job's new parts, or another job, or what a scenario lacks before it can become the job. */
export interface DropOutcome {
  parts?: Draft["parts"];
  replacement?: Draft;
  waiting?: { source: string; needs: string };
}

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
}
