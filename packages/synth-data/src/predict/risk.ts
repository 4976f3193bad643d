import { type Plan, type PlannedPart, type Point3 } from "@bedtwin/scene";
import { GRAIN_UM, PACKING } from "../bed/bed.ts";
import { Blade } from "../bed/blade.ts";
import { deflectionUm } from "../mechanics/blade-drag.ts";
import { builtAlloy, flexLiftUm, strokeDegOf, type WarpCause } from "../mechanics/lift-demand.ts";
import { isolate, toBed } from "../mechanics/part-coordinates.ts";
import { PartMechanics } from "../mechanics/part-mechanics.ts";
import { liftProfile } from "./lift-profile.ts";

export const RISKS = ["low", "marginal", "high"] as const;

/** `marginal` shows through the powder or brushes the blade, and `high` is hit. */
export type Risk = (typeof RISKS)[number];

/** Where a part first reaches its risk, and why. */
export interface Hazard {
  cause: WarpCause;
  layer: number;
  /** On the bed, with the height above the plate. */
  atMm: Point3;
}

export interface RiskAssessment {
  risk: Risk;
  /** The highest that its top stands above its layer, from curling and peeling. */
  peakLiftUm: number;
  /** The most that the blade's drag bends it. */
  bladeDeflectionUm: number;
  /** The most that it pulls on all its supports together. Null for a part without supports. */
  supportLoadN: number | null;
  /** Null at low risk. */
  hazard: Hazard | null;
  /** How high its top stands at each height, whatever the cause. */
  liftByHeight: { zMm: number; liftUm: number }[];
}

/** Whether a part will meet the blade; with `turnDeg`, if it were turned anticlockwise by so much more. */
export function assessRisk(plan: Plan, part: PlannedPart, turnDeg = 0): RiskAssessment {
  const { grid, layerUm } = plan;
  const [isolated, alloy] = [isolate(plan, part), builtAlloy(plan, part)];
  const curling = liftProfile(part, isolated, alloy, grid.mmPerPx, layerUm);
  const mechanics = PartMechanics.of(isolated, grid.mmPerPx, alloy, true);
  const { voxelMm, size } = mechanics.voxels;
  const strokeDeg = strokeDegOf(plan) - isolated.rotateDeg - turnDeg;
  const topsMm = Array.from({ length: size[2] }, (_, below) => (below + 1) * voxelMm);
  const loads = topsMm.flatMap((topMm) => mechanics.stageAt(topMm).supportLoadN ?? []);
  const bending = topsMm.flatMap((topMm) => {
    const zMm = Math.min(topMm, isolated.sizeMm[2]);
    return mechanics.stageAt(zMm).bendings.map((island) => {
      const [min, max] = island.box;
      const bentUm = deflectionUm(island, strokeDeg) * (zMm / topMm) ** 3;
      const atMm: Point3 = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, zMm];
      return { bentUm, standingUm: flexLiftUm(bentUm), cause: "thin-wall" as const, atMm };
    });
  });

  const places = [...curling, ...bending].sort((a, b) => a.atMm[2] - b.atMm[2]);
  const byHeight = new Map<number, number>();
  for (const { atMm, standingUm } of places) {
    byHeight.set(Math.ceil(atMm[2]), Math.max(standingUm, byHeight.get(Math.ceil(atMm[2])) ?? 0));
  }
  const risk = riskOf(most([...byHeight.values()]), plan);
  const first =
    risk === "low" ? undefined : places.find(({ standingUm }) => riskOf(standingUm, plan) === risk)!;
  return {
    risk,
    peakLiftUm: most(curling.map(({ peakUm }) => peakUm)),
    bladeDeflectionUm: most(bending.map(({ bentUm }) => bentUm)),
    supportLoadN: loads.length > 0 ? most(loads) : null,
    hazard: first
      ? {
          cause: first.cause,
          layer: Math.round((1000 * first.atMm[2]) / layerUm),
          atMm: [...toBed(isolated, [first.atMm[0], first.atMm[1]]), first.atMm[2]],
        }
      : null,
    liftByHeight: [...byHeight].map(([zMm, liftUm]) => ({ zMm, liftUm })),
  };
}

function riskOf(liftUm: number, { layerUm, machine }: Plan): Risk {
  const aboveNewPowderUm = liftUm - layerUm / PACKING;
  if (aboveNewPowderUm >= new Blade(machine.recoater.blade).clearance.hitUm) return "high";
  return aboveNewPowderUm >= -GRAIN_UM ? "marginal" : "low";
}

function most(values: number[]): number {
  return values.reduce((a, b) => Math.max(a, b), 0);
}
