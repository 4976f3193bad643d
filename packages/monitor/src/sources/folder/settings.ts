import type { BitLayout, Phase, Plan } from "@bedtwin/scene";
import type { BedCalibration } from "../calibration-file.ts";
import type { RecoatDirection } from "../../result.ts";

export const FOLDER_DEFAULTS = { bedMm: 250, recoatAxis: "x", layerUm: 40 } as const;

/** What a folder cannot say for itself. */
export interface FolderSettings {
  /** The names of the frames, such as `{job}/L{layer}_{phase:pre|post}`. By default they are worked out. */
  pattern?: string;
  /** For frames whose names do not give it. */
  phase?: Phase;
  /** A folder of planned layers, or one file for all. By default, a job's own `references` folder. */
  references?: string;
  /** How references in colour pack their ids. */
  layout?: BitLayout;
  calibration?: BedCalibration;
  /** The job's parts, whose slices take the place of `references`. */
  plan?: Plan;
  /** x and y of the bed's corners in a frame, clockwise from the top left. A calibration takes their place. */
  corners?: readonly number[];
  /** The bed's width. By default the calibration's, or else 250. */
  bedMm?: number;
  /** By default a machine profile's, or else `x`. */
  recoatAxis?: "x" | "y";
  /** By default, the step between the heights in the names, or else 40. */
  layerUm?: number;
  /** The build is complete at this layer. */
  layerCount?: number;
  /** How long to wait for a frame that is missing or half-written while later ones are there; 5 by default. */
  patienceS?: number;
}

export interface BedSettings {
  bedMm: number;
  recoatDirection: RecoatDirection;
}

/** The user's word comes first, then the calibration's, then the recording's. `notes` own up to what is a guess. */
export function bedOf(
  settings: Pick<FolderSettings, "bedMm" | "recoatAxis" | "calibration">,
  recorded: Partial<BedSettings> = {},
): BedSettings & { notes: string[] } {
  const bedMm = settings.bedMm ?? settings.calibration?.bedMm?.[0] ?? recorded.bedMm;
  const direction = settings.recoatAxis ?? settings.calibration?.recoatDirection ?? recorded.recoatDirection;
  const notes = [
    !bedMm &&
      `The bed is taken to be ${FOLDER_DEFAULTS.bedMm} mm wide, which sets every size and limit. If it is not, give its width.`,
    !direction &&
      "The recoater is taken to travel along x, which tells streaks from hopping. If it does not, give its axis.",
  ];
  return {
    bedMm: bedMm ?? FOLDER_DEFAULTS.bedMm,
    recoatDirection: direction ?? FOLDER_DEFAULTS.recoatAxis,
    notes: notes.filter((note) => note !== false),
  };
}
