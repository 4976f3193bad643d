import type { Action } from "@bedtwin/scene";
import type { IncidentKind } from "../../result.ts";
import type { Rule } from "./rule.ts";

export interface Preset {
  /** The actions that the operator must confirm. */
  confirm: Action[];
  /** How often one layer may be recoated again. */
  maxRecoats: number;
  rules: Record<IncidentKind, Rule[]>;
}

/** Melting adds glare, smoke and spatter to a frame, so after exposure a slight defect must last before it counts. */
const LASTING: Rule = { action: "alarm", layers: 3 };

const PLAIN: Rule = { action: "alarm", areaMm2: 60 };

const DEFAULT: Preset = {
  confirm: [],
  maxRecoats: 2,
  rules: {
    "super-elevation": [
      { action: "alarm", phase: "recoat" },
      LASTING,
      { action: "pause", phase: "recoat", layers: 3 },
      { action: "pause", phase: "recoat", layers: 2, patches: 6 },
      { action: "pause", phase: "recoat", bladeHit: true },
    ],
    streak: [{ action: "alarm", phase: "recoat" }, LASTING, PLAIN],
    hopping: [{ action: "alarm", phase: "recoat" }, LASTING, PLAIN],
    "short-feed": [{ action: "recoat", phase: "recoat" }, LASTING, PLAIN, { action: "pause", stuck: true }],
    debris: [{ action: "recoat", phase: "recoat" }, LASTING, { action: "alarm", areaMm2: 25 }],
    // Some machines leave soot in every layer. That is listed, and alarms only when it grows.
    spatter: [
      { ...LASTING, usual: false },
      // The faint smudges beside sound parts can be as large.
      { action: "alarm", areaMm2: 100, confidence: 0.75, usual: false },
    ],
    anomaly: [{ action: "alarm" }],
    deviation: [
      { ...LASTING, onPart: true },
      // A smaller patch away from the parts is often a reflection.
      { ...LASTING, areaMm2: 10 },
      { action: "alarm", onPart: true, confidence: 0.7 },
      { action: "alarm", onPart: false, areaMm2: 25 },
      { action: "alarm", grossLayers: 1 },
      { action: "pause", grossLayers: 3 },
    ],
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
    "short-feed": [...threePatches("recoat"), { action: "pause", patches: 3, stuck: true }],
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
