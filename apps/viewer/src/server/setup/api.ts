// What the setup page and its server say to each other.
import type { FrameResult, SettingFlags } from "@bedtwin/monitor";
import type { FileTable, SetupProposals } from "@bedtwin/monitor/setup";
import type { Grid, Point } from "@bedtwin/scene";

export type { FileTable };

/** The settings that the page asks for. */
export const ANSWER_NAMES = [
  "phase",
  "bedMm",
  "bedDepthMm",
  "recoatAxis",
  "layerUm",
  "bedShape",
  "corners",
  "ignore",
  "pattern",
  "numbering",
  "countsFrom",
  "job",
] as const;
export type SetupAnswers = Pick<SettingFlags, (typeof ANSWER_NAMES)[number]>;

export interface SetupStart {
  /** The folder, as the user named it. */
  recording: string;
  /** Tells this folder's draft from others in the browser. */
  draftKey: string;
  /** The config that will be written. */
  out: string;
  /** What the command's flags and config say already. */
  given: SetupAnswers;
  /** A calibration or the file itself says where the bed is, so its corners cannot be moved. */
  fixedCorners?: number[];
  proposals: SetupProposals;
  /** The builds are shown once the config is saved. */
  opensViewer: boolean;
}

export interface SampleVerdict extends Pick<FrameResult, "judged" | "action" | "reason"> {
  /** The bed from above, as a data URL. */
  picture?: string;
  grid: Grid;
  /** Outlines in bed millimetres. */
  defects: { kind: string; outline: Point[][] }[];
  /** The metal that was found. */
  metalMm2: number;
}
