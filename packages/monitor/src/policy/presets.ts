import type { Action } from "@bedtwin/scene";
import type { IncidentKind } from "../result.ts";
import type { Rule } from "./rule.ts";

export interface Preset {
  /** The actions that the operator must confirm. */
  confirm: Action[];
  /** How often one layer may be recoated again. */
  maxRecoats: number;
  rules: Record<IncidentKind, Rule[]>;
}

const DEFAULT: Preset = {
  confirm: [],
  maxRecoats: 2,
  rules: {
    "super-elevation": [
      { action: "alarm" },
      { action: "pause", layers: 3 },
      { action: "pause", bladeHit: true },
    ],
    streak: [{ action: "alarm" }],
    hopping: [{ action: "alarm" }],
    "short-feed": [{ action: "recoat" }, { action: "pause", stuck: true }],
    debris: [{ action: "recoat" }],
    spatter: [{ action: "alarm" }],
    deviation: [{ action: "alarm" }, { action: "pause", grossLayers: 3 }],
    unjudged: [{ action: "alarm", layers: 2 }],
    "camera-moved": [{ action: "alarm" }],
  },
};

/** The online-monitoring paper's: a kind counts once three patches of a recoated bed show it. */
const THREE_PATCHES: Preset = {
  confirm: ["recoat", "pause"],
  maxRecoats: 2,
  rules: {
    ...DEFAULT.rules,
    "super-elevation": threePatches("pause"),
    streak: threePatches("alarm"),
    hopping: threePatches("alarm"),
    "short-feed": threePatches("recoat"),
    debris: threePatches("recoat"),
    spatter: [],
    deviation: [],
  },
};

function threePatches(action: Action): Rule[] {
  return [{ action, patches: 3, phase: "recoat" }];
}

export const PRESETS = { default: DEFAULT, "three-patches": THREE_PATCHES };
export const PRESET_NAMES = Object.keys(PRESETS) as (keyof typeof PRESETS)[];
