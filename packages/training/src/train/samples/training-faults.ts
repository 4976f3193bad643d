import type { Plan } from "@bedtwin/scene";
import { type FaultSpec, type Random, randomFaults, randomPit } from "@bedtwin/synth-data";

/** The share of layers with each of the slight faults. */
const CHANCES = { smallLumps: 0.24, starvedBand: 0.2, thinSoot: 0.24, liftedTips: 0.3, jolt: 0.11 };

/** Pits vary more than any other defect, so this share of builds gets one beside the twin's usual share. */
const MORE_PITS = 0.12;

/** The share of layers that are starved across the whole blade. Shadows and the plate's gap have edges much like theirs. */
const STARVED_LAYERS = 0.2;

/** Soot of this strength is too thin to be labelled, and it darkens the default look by no more than this share. */
const SMUDGE = { strength: 0.19, darkening: 0.04 };

/** The twin's plain faults, and the slight ones that lie at the limit of what a camera shows. */
export function trainingFaults(random: Random, plan: Plan): FaultSpec[] {
  const drawn = randomFaults(random, plan).map((fault) => withFaintSmudge(fault, plan));
  const faults = random.chance(MORE_PITS)
    ? [...drawn.filter(({ kind }) => kind !== "short-feed"), randomPit(random, plan, 1)]
    : drawn;
  const hasPit = faults.some((fault) => fault.kind === "short-feed" && fault.depthMm);
  const { mmPerPx } = plan.grid;
  const [widthMm, depthMm] = plan.machine.bedMm;
  for (let layer = 2; layer <= plan.layerCount; layer++) {
    for (let left = random.chance(CHANCES.smallLumps) ? random.integer(3, 14) : 0; left > 0; left--) {
      const sizeMm = mmPerPx * random.logBetween(1.8, 4);
      faults.push({ kind: "debris", layer, at: [widthMm * random.next(), depthMm * random.next()], sizeMm });
    }
    if (!hasPit && random.chance(STARVED_LAYERS)) {
      faults.push({ kind: "short-feed", layer, dose: random.logBetween(0.06, 0.9) });
    } else if (!hasPit && random.chance(CHANCES.starvedBand)) {
      const band = { atMm: depthMm * random.between(0.1, 0.9), widthMm: random.logBetween(2.2, 20) };
      faults.push({ kind: "short-feed", layer, dose: random.between(0.3, 0.92), ...band });
    }
    const lifted = random.chance(CHANCES.liftedTips) ? plan.parts.slice(0, 12) : [];
    for (const { id } of [...lifted, ...lifted]) {
      const lift = {
        umPerLayer: random.between(35, 110),
        towardsDeg: random.between(0, 360),
        sizeMm: random.between(3, 14),
      };
      faults.push({ kind: "warp", layer: layer - 1, part: id, ...lift });
    }
    if (random.chance(CHANCES.thinSoot)) {
      const plume = { sizeMm: random.logBetween(3, 25), strength: random.between(0.3, 0.6) };
      faults.push({ kind: "spatter", layer, ...plume });
    }
    if (random.chance(CHANCES.jolt)) {
      const periodMm = random.between(3, 6);
      const ridges = {
        periodMm,
        lengthMm: periodMm * random.logBetween(0.45, 2),
        heightUm: random.between(20, 70),
      };
      faults.push({ kind: "hopping", layer, atMm: widthMm * random.between(0.1, 0.9), ...ridges });
    }
  }
  return faults;
}

/** On a look with black soot, a harmless smudge would be darker than a fault is on others, and teach the opposite. */
function withFaintSmudge(fault: FaultSpec, { machine }: Plan): FaultSpec {
  if (fault.kind !== "spatter" || fault.strength! > SMUDGE.strength) return fault;
  return { ...fault, strength: Math.min(fault.strength!, SMUDGE.darkening / machine.look.powder.soot) };
}
