import type { BedView } from "@bedtwin/monitor";
import { type GreyImage, InputError } from "@bedtwin/scene";
import type { OccupiedCells } from "./occupied-cells.ts";
import { type Grain, measureGrain } from "./grain.ts";
import type { BedLayout } from "./layout.ts";
import { type Light, measureLight } from "./light.ts";
import { measureMetal, measureSoot, type MetalLook, type LayerRegions } from "./metal.ts";

/** A twin matches when each measure is within this share of the real one. */
export const FIT_TOLERANCE = 0.15;

/** A raw frame, real or the twin's, with the parts that it shows. */
export interface FrameWithParts {
  image: GreyImage;
  cover: OccupiedCells;
  section?: LayerRegions;
}

/** What is the same in all frames of a build. */
export interface BuildConditions {
  view: BedView;
  layout: BedLayout;
}

export interface MeasuredLook {
  light: Light;
  grain: Grain;
  metal?: MetalLook;
  /** The share by which the powder beside the parts is darker than clean powder would be there. */
  soot: number;
}

export interface Match {
  real: number;
  twin: number;
  /** The twin's difference as a share of the real value, or null if both are next to nothing. */
  error: number | null;
}

export interface LookComparison {
  grainStrength: Match;
  grainSizePx: Match;
  lightingRange: Match;
  /** Null where there is no metal to compare, as are those below. */
  partContrast: Match | null;
  partSaturated: Match | null;
  partTexture: Match | null;
  partStripes: Match | null;
}

/** What tells one build's frames from another's. The other measures swing from layer to layer. */
export const FIT_MEASURES = ["grainStrength", "grainSizePx", "lightingRange", "partContrast"] as const;

/** Two shares of saturated pixels, or two strengths of stripes, that are both under this are both next to nothing. */
const NEGLIGIBLE = 0.01;

export function measureLook(
  shots: readonly FrameWithParts[],
  { view, layout }: BuildConditions,
): MeasuredLook {
  const grain = measureGrain(shots, layout);
  if (!grain) {
    const next = "Use lit frames with some bare powder, and give --corners if the bed is not in their middle";
    throw new InputError("no-powder", `The frames show no patch of clean powder. ${next}.`);
  }
  const levels = shots.map(({ image, cover }) => ({ level: layout.cells.survey(image).level, cover }));
  const beds = shots.flatMap(({ image, section }) => (section ? { bed: view.bedOf(image), section } : []));
  const light = measureLight(levels, layout);
  const soot = beds.length > 0 ? measureSoot(beds, view.bedOf(layout.cells.toImage(light.field))) : 0;
  return { light, grain, metal: measureMetal(beds), soot };
}

export function compareLooks(real: MeasuredLook, twin: MeasuredLook): LookComparison {
  const ofMetal = (measure: "contrast" | "saturated" | "texture" | "stripes"): Match | null =>
    real.metal && twin.metal ? matchOf(real.metal[measure], twin.metal[measure], NEGLIGIBLE) : null;
  return {
    grainStrength: matchOf(real.grain.strength, twin.grain.strength),
    grainSizePx: matchOf(real.grain.sizePx, twin.grain.sizePx),
    lightingRange: matchOf(real.light.range, twin.light.range),
    partContrast: ofMetal("contrast"),
    partSaturated: ofMetal("saturated"),
    partTexture: ofMetal("texture"),
    partStripes: ofMetal("stripes"),
  };
}

/** The largest error among some measures, by default among all. */
export function worstError(
  comparison: LookComparison,
  measures = Object.keys(comparison) as readonly (keyof LookComparison)[],
): number {
  return Math.max(...measures.map((measure) => Math.abs(comparison[measure]?.error ?? 0)));
}

function matchOf(real: number, twin: number, negligible = 1e-4): Match {
  const isNothing = Math.max(real, twin) < negligible;
  return { real, twin, error: isNothing ? null : (twin - real) / Math.max(real, negligible / 10) };
}
