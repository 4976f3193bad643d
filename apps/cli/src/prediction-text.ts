import { number } from "@bedtwin/scene/words";
import type { Hazard, PartPrediction, Prediction } from "@bedtwin/synth-data";
import { printable, table } from "./table.ts";

const CAUSES: Record<Hazard["cause"], string> = {
  overhang: "an overhang curls up",
  "support-peel": "it peels up from its supports",
  "thin-wall": "the blade's drag bends it",
};

export function predictionText(prediction: Prediction, folder: string | undefined): string {
  const { parts, material, dose, leastDose, hours, powderKg, notes } = prediction;
  const rows = parts.map((part) => [
    part.id,
    part.name,
    part.risk,
    part.peakLiftUm.toFixed(0),
    part.bladeDeflectionUm.toFixed(0),
    part.distortionMm.toFixed(2),
    part.voxelMm,
  ]);
  const feed = dose < leastDose ? "is too low, and the powder will run out" : "is enough";
  return [
    table(["Part", "Name", "Risk", "Lift µm", "Bend µm", "Distortion mm", "Voxel mm"], rows),
    parts.flatMap((part) => [...hazardLines(part), ...supportLines(part)]),
    [
      `${printable(material)}, ${number(hours, 1)} hours, ${number(powderKg, 1)} kg of powder.`,
      `The least dose that feeds this plate is ${leastDose}. The scenario's ${dose} ${feed}.`,
      ...(folder === undefined ? [] : [`The distorted parts are in ${folder}.`]),
    ],
    notes,
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function hazardLines({ id, hazard, suggestion }: PartPrediction): string[] {
  if (!hazard) return [];
  const [x, y, z] = hazard.atMm.map((mm) => number(mm, 1));
  const fields = Object.entries(suggestion?.change ?? {}).map(([field, value]) => `${field}: ${value}`);
  return [
    `Part ${id}: ${CAUSES[hazard.cause]} at [${x}, ${y}], ${z} mm up (layer ${hazard.layer}).`,
    suggestion
      ? `  With ${fields.join(", ")} its risk is ${suggestion.risk}.`
      : "  No turn or support angle that was tried lowers its risk; tilt or redesign it.",
  ];
}

function supportLines({ id, supportLoadN }: PartPrediction): string[] {
  if (supportLoadN === null) return [];
  return [`Part ${id} pulls on its supports with up to ${number(supportLoadN / 1000, 1)} kN.`];
}
