import type { StackMaterial } from "../server/api.ts";

/** Blue against orange stays distinct with every common kind of colour blindness; the rest differ in lightness. */
export const MATERIALS: Record<StackMaterial, { name: string; colour: string; meaning: string }> = {
  matching: { name: "Matching", colour: "#ccd1d6", meaning: "Metal seen where it was planned" },
  missing: { name: "Missing", colour: "#2f9bff", meaning: "Planned, but no metal was seen" },
  extra: { name: "Extra", colour: "#f2701a", meaning: "Metal seen where none was planned" },
  observed: { name: "Metal seen", colour: "#dcd0bb", meaning: "What the monitor took for melted metal" },
  planned: { name: "Planned", colour: "#b4cde4", meaning: "The reference layers" },
  support: { name: "Support", colour: "#6f8f7d", meaning: "Supports, as planned" },
  unjudged: { name: "Not judged", colour: "#7a6486", meaning: "Planned, in a frame unfit to judge" },
};

/** That of `--finding` in the style sheet. */
export const FINDING_COLOUR = "#f0e442";
