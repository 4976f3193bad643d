import type { Plan } from "@bedtwin/scene";
import { type FaultSpec, type Random, randomFaults, randomPit } from "@bedtwin/synth-data";

/**
 * The share of layers with each of the slight faults. In a single frame, a sound machine's fixed marks look like most
 * of them, so those are drawn only in builds whose frames always come with the one before.
 */
const CHANCES = {
  single: { smallLumps: 0.16, starvedBand: 0.04, thinSoot: 0, liftedTips: 0.24, jolt: 0 },
  paired: { smallLumps: 0.45, starvedBand: 0.45, thinSoot: 0.6, liftedTips: 0.45, jolt: 0.22 },
};

/** Pits vary more than any other defect, so this share of single builds gets one beside the twin's usual share. */
const MORE_PITS = 0.17;

/** The share of layers that are starved across the whole blade. Shadows and the plate's gap have edges much like theirs. */
const STARVED_LAYERS = 0.17;

/** The twin's plain faults, and the slight ones that lie at the limit of what a camera shows. */
export function trainingFaults(random: Random, plan: Plan, isPaired = false): FaultSpec[] {
  const drawn = randomFaults(random, plan).filter((fault) => !(isPaired && isSmudge(fault)));
  const faults =
    !isPaired && random.chance(MORE_PITS)
      ? [...drawn.filter(({ kind }) => kind !== "short-feed"), randomPit(random, plan, 1)]
      : drawn;
  const hasPit = faults.some((fault) => fault.kind === "short-feed" && fault.depthMm);
  const chances = isPaired ? CHANCES.paired : CHANCES.single;
  const { mmPerPx } = plan.grid;
  const [widthMm, depthMm] = plan.machine.bedMm;
  for (let layer = 2; layer <= plan.layerCount; layer++) {
    for (let left = random.chance(chances.smallLumps) ? random.integer(3, 14) : 0; left > 0; left--) {
      const sizeMm = mmPerPx * random.logBetween(isPaired ? 1.7 : 2.2, 4);
      faults.push({ kind: "debris", layer, at: [widthMm * random.next(), depthMm * random.next()], sizeMm });
    }
    if (!hasPit && random.chance(STARVED_LAYERS)) {
      faults.push({ kind: "short-feed", layer, dose: random.logBetween(0.06, 0.9) });
    } else if (!hasPit && random.chance(chances.starvedBand)) {
      const band = { atMm: depthMm * random.between(0.1, 0.9), widthMm: random.logBetween(2.2, 24) };
      faults.push({ kind: "short-feed", layer, dose: random.between(0.3, 0.95), ...band });
    }
    const lifted = random.chance(chances.liftedTips) ? plan.parts.slice(0, 12) : [];
    for (const { id } of [...lifted, ...lifted]) {
      const lift = {
        umPerLayer: random.between(35, 110),
        towardsDeg: random.between(0, 360),
        sizeMm: random.between(3, 14),
      };
      faults.push({ kind: "warp", layer: layer - 1, part: id, ...lift });
    }
    if (random.chance(chances.thinSoot)) {
      const plume = { sizeMm: random.logBetween(3, 25), strength: random.logBetween(0.28, 0.6) };
      faults.push({ kind: "spatter", layer, ...plume });
    }
    if (random.chance(chances.jolt)) {
      const periodMm = random.between(3, 6);
      const ridges = {
        periodMm,
        lengthMm: periodMm * random.logBetween(0.4, 2),
        heightUm: random.between(15, 70),
      };
      faults.push({ kind: "hopping", layer, atMm: widthMm * random.between(0.1, 0.9), ...ridges });
    }
  }
  return faults;
}

/**
 * Only a smudge comes back in every layer. Under a stretched contrast it changes a frame as much as thin soot does, so
 * beside the frame before it would teach the opposite.
 */
export function isSmudge(fault: FaultSpec): boolean {
  return fault.kind === "spatter" && fault.fromLayer !== undefined;
}
