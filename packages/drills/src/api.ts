// What the server and a drill's page say to each other. Only a debrief may hold the simulation's truth.
// Debriefs are stored as JSON, so the names of their fields are part of the store's format.
import type { FrameResult } from "@bedtwin/monitor";
import type { DefectKind, Direction, Grid, Outcome, Phase, Point } from "@bedtwin/scene";
import type { CameraFault, PartFate } from "@bedtwin/synth-data";
import type { BuildCost, Saving } from "@bedtwin/validation";

/** What is wrong in a frame: a defect, a fault of the camera, or nothing. */
export type Sign = DefectKind | CameraFault | "nothing";

export interface DrillSummary {
  name: string;
  title: string;
  brief: string;
  kind: "watch" | "quiz";
  minutes: number;
}

export interface OutlinedDefect {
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
  help?: Pick<FrameResult, "judged" | "reason" | "notify"> & { defects: OutlinedDefect[] };
}

/** A frame with the truth drawn on it. */
export interface LabelledFrame extends Omit<ScreenFrame, "help"> {
  layer: number;
  defects: OutlinedDefect[];
}

/** What a trainee can ask of the machine. A new dose or blade is followed by a recoat. */
export type DrillOrder =
  | { action: "pause" | "recoat" | "raise-dose" | "replace-blade" | "abort" }
  | { action: "exclude-part"; part: number };
export type TraineeAction = DrillOrder & { layer: number };

/** `next` lets the machine melt the layer and spread another. */
export type TraineeInput = DrillOrder | { action: "next" } | { action: "answer"; sign: Sign };

/** What the trainee sees after one input. */
export interface AttemptTurn {
  /** What led to it. The first turn has none. */
  input?: TraineeInput;
  /** The layer that waits for the laser, or the number of the question. */
  step: number;
  /** The frames that are new. One after exposure, in a watch, is of the layer before. */
  frames: ScreenFrame[];
  dose: number;
  excluded: number[];
  isOver: boolean;
}

export interface DrillBed {
  grid: Grid;
  recoatDirection: Direction;
}

export interface AttemptStart extends DrillBed {
  /** The first and last `step`. */
  steps: [number, number];
  layerCount: number;
  secondsPerLayer: number;
  parts: { id: number; name: string }[];
  /** The answers that a quiz offers. */
  choices: Sign[];
  turn: AttemptTurn;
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

/** How the build went, to its end, under one set of actions. */
export interface DrillRun {
  /** The orders that were given, oldest first. */
  deeds: TraineeAction[];
  outcome: Outcome;
  layersBuilt: number;
  cost: BuildCost;
  /** Against the same build with no action. */
  saving: Saving;
  parts: { id: number; name: string; state: PartFate["state"] | "unfinished" }[];
  /** A frame of each layer that was watched. */
  film: LabelledFrame[];
  /** The layers in which that frame holds a defect. */
  troubledLayers: number[];
}

export interface WatchDebrief extends Marked {
  kind: "watch";
  lesson: string;
  layers: [number, number];
  /** The first defect that becomes visible if nobody acts, and its layer. */
  firstSign: { sign: Sign; layer: number; part: number | null } | null;
  /** The layer that the debrief opens on: where the trainee first acted, or else the last that they saw. */
  tellingLayer: number;
  yours: DrillRun;
  best: DrillRun;
  alone: DrillRun;
}

export interface QuizDebrief extends Marked {
  kind: "quiz";
  questions: { still: LabelledFrame; answer: Sign; given: Sign }[];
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

export interface FinishedAttempt {
  result: DrillResult;
  debrief: Debrief;
}

/** Where an attempt stands. */
export interface AttemptUpdate {
  /** Only for a page that has seen no turn. */
  start?: AttemptStart;
  /** Those that the page has not seen. */
  turns: AttemptTurn[];
  ending?: FinishedAttempt;
}

/** The last turn of an attempt brings its ending. */
export type DrillReply = AttemptTurn & { ending?: FinishedAttempt };

export interface GuideEntry {
  /** Its name in the page's address. That is its sign, except for a healthy bed, which has several entries. */
  id: string;
  sign: Sign;
  /** For a healthy bed on another kind of machine: what sets it apart. */
  variant?: string;
  look: string;
  cause: string;
  remedy: string;
  /** What others call it, and where if it is one product's term. */
  names: { name: string; source?: string }[];
  still: LabelledFrame;
}

export interface Guide extends DrillBed {
  entries: GuideEntry[];
}
