import type { Plan } from "@bedtwin/scene";
import type { FaultSpec } from "../faults/kinds.ts";
import type { Random } from "../random.ts";

const WALL_SLOPE = 0.6;

/** The pit of a short feed that has lasted: at the end of the stroke, along one side of it, or as a wedge. */
export function randomPit(random: Random, { grid, machine }: Plan, fromLayer: number): FaultSpec {
  const bladeMm = machine.bedMm[machine.recoater.direction.endsWith("x") ? 1 : 0];
  // Large clods need a wide wall to lie on.
  const clodPx = machine.look.pit.crumbs > 0.6 ? machine.look.pit.crumbMm / grid.mmPerPx : 0;
  const usualPx = random.chance(0.5) ? random.logBetween(4, 55) : random.between(12, 55);
  const wallPx = Math.max(usualPx, clodPx * random.between(1.5, 3.5));
  const depthMm = Math.min(50, WALL_SLOPE * grid.mmPerPx * wallPx);
  const pit = { kind: "short-feed", fromLayer, depthMm } as const;
  const draw = random.next();
  if (draw < 0.2) return { ...pit, dose: random.between(0.2, 0.75) };
  if (draw < 0.55) {
    const widthMm = bladeMm * random.logBetween(clodPx > 0 ? 0.6 : 0.2, 1.3);
    return { ...pit, dose: Math.max(0, random.between(-0.4, 0.5)), atMm: random.pick([0, bladeMm]), widthMm };
  }
  const widthMm = bladeMm * random.logBetween(0.3, 1.6);
  return { ...pit, dose: random.between(0.05, 0.7), atMm: bladeMm * random.between(0.1, 0.9), widthMm };
}
