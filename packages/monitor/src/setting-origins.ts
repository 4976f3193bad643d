/** The settings whose origin a build records. */
export const SETTING_NAMES = [
  "phase",
  "bedMm",
  "recoatAxis",
  "corners",
  "bedShape",
  "ignore",
  "bits",
  "layerUm",
] as const;
export type SettingName = (typeof SETTING_NAMES)[number];

/** `file` is a file's own header, `names` are the frames' names, and `frames` are their pixels. */
export type SettingOrigin =
  | "printer"
  | "file"
  | "names"
  | "frames"
  | "calibration"
  | "plan"
  | "config"
  | "flag";

export type SettingOrigins = Partial<Record<SettingName, SettingOrigin>>;
