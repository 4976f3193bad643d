import { type BitLayout, InputError, type Phase, type Plan } from "@bedtwin/scene";
import { SETTING_NAMES, type SettingName, type SettingOrigins } from "../setting-origins.ts";
import type { BedCalibration } from "./calibration-file.ts";
import type { RecoatDirection } from "../result.ts";

/** What the number in a frame's name counts. */
export const NUMBERINGS = ["layers", "twos", "recoat-first", "exposure-first"] as const;
export type Numbering = (typeof NUMBERINGS)[number];

/** What frames cannot say for themselves. Nothing here has a default that could decide a verdict. */
export interface FrameSettings {
  /** After which step the frames were taken. It beats the names, unless they tell two phases apart. */
  phase?: Phase;
  /** The bed's width. */
  bedMm?: number;
  /** Its depth within `corners`. By default that is the references', or else the same as its width. */
  bedDepthMm?: number;
  /** `x` if the recoater travels along the rows of the bed's picture. */
  recoatAxis?: "x" | "y";
  /** x and y of the bed's corners in a frame, clockwise from the top left. A calibration takes their place. */
  corners?: readonly number[];
  calibration?: BedCalibration;
  /** A round bed is the ellipse within its corners. */
  bedShape?: "rectangle" | "round";
  /** Polygons in which nothing is judged, each as x and y of its points in a frame's pixels. */
  ignore?: readonly (readonly number[])[];
  /** How many bits of a 16-bit file the camera uses. */
  bits?: number;
  layerUm?: number;
  /** The build is complete at this layer. */
  layerCount?: number;
  /** The names of the frames, such as `{job}/L{layer}_{phase:pre|post}`. By default they are worked out. */
  pattern?: string;
  numbering?: Numbering;
  /** The number of a build's first frame. */
  countsFrom?: 0 | 1;
  /** Of a folder's jobs, only the one with this name is read. */
  job?: string;
  /** A folder of planned layers, or one file for all. By default, a job's own `references` folder. */
  references?: string;
  /** How references in colour pack their ids. */
  layout?: BitLayout;
  /** The job's parts, whose slices take the place of `references`. */
  plan?: Plan;
  /** How long to wait for a frame that is missing or half-written while later ones are there; 5 by default. */
  patienceS?: number;
  /** Which of these came from a config. The rest count as flags. */
  origins?: SettingOrigins;
}

/** A setting that the result depends on, and that nothing gives. */
export interface MissingSetting {
  setting: keyof FrameSettings;
  flag: string;
  question: string;
}

export function missingSetting(setting: keyof FrameSettings, question: string): MissingSetting {
  return { setting, flag: `--${setting.replaceAll(/[A-Z]/g, "-$&").toLowerCase()}`, question };
}

/** Its message names every flag at once, so that one more try is enough. */
export class MissingSettingsError extends InputError {
  readonly missing: readonly MissingSetting[];

  constructor(missing: readonly MissingSetting[]) {
    const flags = missing.map(({ flag, question }) => `${flag} (${question})`);
    const list = new Intl.ListFormat("en-GB").format(flags);
    super(
      "missing-setting",
      `Give ${list}. Or run "bedtwin setup FOLDER --out FILE" to answer on a page, and give --config FILE.`,
    );
    this.missing = missing;
  }
}

/** What a recording says of itself. */
export interface RecordedSettings extends Partial<BedSettings> {
  layerUm?: number;
}

export interface BedSettings {
  bedMm: number;
  recoatDirection: RecoatDirection;
  origins: SettingOrigins;
}

/** The flags and the config come first, then the calibration, then the recording. */
export function knownBed(
  settings: FrameSettings,
  recorded: RecordedSettings = {},
): Partial<BedSettings> & { origins: SettingOrigins; missing: MissingSetting[] } {
  const { calibration } = settings;
  const stated = originsOf(settings);
  // A stated phase has no say where the names tell two phases apart.
  const origins: SettingOrigins = {
    ...(recorded.layerUm && { layerUm: "file" }),
    ...recorded.origins,
    ...stated,
  };
  if (recorded.origins?.phase) origins.phase = recorded.origins.phase;
  const first = <T>(name: SettingName, given?: T, calibrated?: T, inFile?: T): T | undefined => {
    if (given === undefined && (calibrated ?? inFile)) origins[name] = calibrated ? "calibration" : "file";
    return given ?? calibrated ?? inFile;
  };
  const bedMm = first("bedMm", settings.bedMm, calibration?.bedMm?.[0], recorded.bedMm);
  const recoatDirection = first(
    "recoatAxis",
    settings.recoatAxis,
    calibration?.recoatDirection,
    recorded.recoatDirection,
  );
  if (calibration) origins.corners = "calibration";
  const missing = [
    !bedMm && missingSetting("bedMm", "the bed's width"),
    !recoatDirection &&
      missingSetting(
        "recoatAxis",
        "x if the recoater travels along the picture's rows, y if along its columns",
      ),
  ];
  return { bedMm, recoatDirection, origins, missing: missing.filter((each) => each !== false) };
}

/** Throws a `MissingSettingsError` if the width or the axis is not known. */
export function requireBed(settings: FrameSettings, recorded?: RecordedSettings): BedSettings {
  const { bedMm, recoatDirection, origins, missing } = knownBed(settings, recorded);
  if (!bedMm || !recoatDirection) throw new MissingSettingsError(missing);
  return { bedMm, recoatDirection, origins };
}

/** The origin of each setting that is stated. `otherwise` is for those that have none yet. */
export function originsOf(
  settings: Partial<Record<SettingName, unknown>> & Pick<FrameSettings, "origins">,
  otherwise: "flag" | "config" = "flag",
): SettingOrigins {
  const stated = SETTING_NAMES.filter((name) => settings[name] !== undefined);
  return Object.fromEntries(stated.map((name) => [name, settings.origins?.[name] ?? otherwise]));
}

export function missingPhase(file: string): MissingSetting {
  return missingSetting("phase", `recoat or exposure: after which step ${file} was taken`);
}
