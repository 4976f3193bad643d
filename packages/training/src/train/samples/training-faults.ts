import type { Plan } from "@bedtwin/scene";
import { type FaultSpec, type Random, randomFaults } from "@bedtwin/synth-data";

/** The share of layers with each of the slight faults. */
const CHANCES = { smallLumps: 0.14, starvedBand: 0.05, thinSoot: 0.06 };

/** The twin's plain faults, and the slight ones that lie at the limit of what a camera shows. */
export function trainingFaults(random: Random, plan: Plan): FaultSpec[] {
  const faults = randomFaults(random, plan);
  const hasPit = faults.some((fault) => fault.kind === "short-feed" && fault.depthMm);
  const { mmPerPx } = plan.grid;
  const [widthMm, depthMm] = plan.machine.bedMm;
  for (let layer = 2; layer <= plan.layerCount; layer++) {
    for (let left = random.chance(CHANCES.smallLumps) ? random.integer(2, 7) : 0; left > 0; left--) {
      const sizeMm = mmPerPx * random.between(1.7, 4);
      faults.push({ kind: "debris", layer, at: [widthMm * random.next(), depthMm * random.next()], sizeMm });
    }
    if (!hasPit && random.chance(CHANCES.starvedBand)) {
      const band = { atMm: depthMm * random.between(0.1, 0.9), widthMm: random.logBetween(2.5, 20) };
      faults.push({ kind: "short-feed", layer, dose: random.between(0.3, 0.85), ...band });
    }
    if (random.chance(CHANCES.thinSoot)) {
      const plume = { sizeMm: random.logBetween(3, 25), strength: random.between(0.3, 0.6) };
      faults.push({ kind: "spatter", layer, ...plume });
    }
  }
  return faults;
}
