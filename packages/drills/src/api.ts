// What crosses between a drill and its page. Only a debrief may hold anything that the simulation alone knows.
import type { FrameResult } from "@bedtwin/monitor";
import type { DefectKind, Direction, Grid, Outcome, Phase, Point } from "@bedtwin/scene";
import type { CameraFault, PartFate } from "@bedtwin/synth-data";
import type { BuildCost, Saving } from "@bedtwin/validation";

/** What one frame can show. */
export type Sign = DefectKind | CameraFault | "nothing";

export interface DrillSummary {
  name: string;
  title: string;
  brief: string;
  kind: "watch" | "quiz";
  minutes: number;
}

export interface Outlined {
  kind: DefectKind;
  /** An SVG path in the grid's pixels. */
  path: string;
  /** Its centre. */
  at: Point;
}

/** A frame as the operator's screen has it. */
export interface ScreenFrame {
  phase: Phase;
  /** A JPEG of the bed from above, as a data URL. */
  url: string;
  /** The sections of this layer, each with its topmost point in pixels. */
  plan: { part: number; path: string; at: Point }[];
  /** What the monitor makes of the frame, if its help is on. */
  help?: Pick<FrameResult, "judged" | "reason" | "notify"> & { defects: Outlined[] };
}

/** A frame with the truth drawn on it. */
export interface StillFrame extends Omit<ScreenFrame, "help"> {
  layer: number;
  defects: Outlined[];
}

/** What a trainee can ask of the machine. A new dose or blade is followed by a recoat. */
export type DrillOrder =
  | { action: "pause" | "recoat" | "raise-dose" | "replace-blade" | "abort" }
  | { action: "exclude-part"; part: number };
export type TraineeAction = DrillOrder & { layer: number };

/** `next` lets the machine melt the layer and spread another. */
export type Move = DrillOrder | { action: "next" } | { action: "answer"; sign: Sign };

export interface Turn {
  /** The layer that waits for the laser, or the number of the question. */
  step: number;
  /** The frames that are new. One after exposure, in a watch, is of the layer before. */
  sights: ScreenFrame[];
  dose: number;
  excluded: number[];
  isOver: boolean;
}

export interface DrillBed {
  grid: Grid;
  recoatDirection: Direction;
}

export interface Opening extends DrillBed {
  /** The first and last `step`. */
  steps: [number, number];
  layerCount: number;
  secondsPerLayer: number;
  parts: { id: number; name: string }[];
  /** The answers that a quiz offers. */
  choices: Sign[];
  turn: Turn;
}

export interface Deduction {
  points: number;
  why: string;
}

interface Marked extends DrillBed {
  /** Out of 100. */
  score: number;
  passed: boolean;
  deductions: Deduction[];
}

/** One way that a build went, to its end. */
export interface Course {
  deeds: TraineeAction[];
  outcome: Outcome;
  layersBuilt: number;
  cost: BuildCost;
  /** Against the same build left alone. */
  saving: Saving;
  parts: { id: number; name: string; state: PartFate["state"] | "unfinished" }[];
  /** A frame of each layer that was watched. */
  film: StillFrame[];
  /** The layers in which that frame holds a defect. */
  troubledLayers: number[];
}

export interface WatchDebrief extends Marked {
  kind: "watch";
  lesson: string;
  layers: [number, number];
  /** The first thing to show when the build is left alone, and the layer in which it did. */
  firstSign: { sign: Sign; layer: number; part: number | null } | null;
  /** The frame on which the trainee first acted, or else their last. */
  tellingLayer: number;
  yours: Course;
  best: Course;
  alone: Course;
}

export interface QuizDebrief extends Marked {
  kind: "quiz";
  questions: { still: StillFrame; answer: Sign; given: Sign }[];
}

export type Debrief = WatchDebrief | QuizDebrief;

/** One attempt, as the trainer's table and its CSV have it. A null is a figure that the attempt does not have. */
export interface DrillResult {
  id: string;
  endedAt: string;
  trainee: string;
  drill: string;
  help: boolean;
  verdict: "passed" | "failed" | "left";
  score: number | null;
  seconds: number;
  seed: number;
  firstVisibleLayer: number | null;
  actedLayer: number | null;
  goodParts: number | null;
  bestGoodParts: number | null;
  partsSaved: number | null;
  powderKgSaved: number | null;
  hoursSaved: number | null;
  mistakes: string;
}

export interface Ending {
  result: DrillResult;
  debrief: Debrief;
}

/** The last turn of an attempt brings its ending. */
export type DrillReply = Turn & { ending?: Ending };

export interface GuideEntry {
  sign: Sign;
  look: string;
  cause: string;
  remedy: string;
  /** What others call it. */
  names: { name: string; source: string }[];
  still: StillFrame;
}

export interface Guide extends DrillBed {
  entries: GuideEntry[];
}
