import { type Plan, splitSpans, sumBy } from "@bedtwin/scene";
import type { FaultLayers } from "../../faults/fault.ts";
import type { FaultSpec } from "../../faults/kinds.ts";
import type { Random } from "../../random.ts";
import { FAULTS_SHOWING, smudges } from "../../variety/random-faults.ts";
import { DRAWN_FAULTS, type DrawnFault, type RecipeSettings } from "../recipe-schema.ts";

/** The first layer of a stretch only lays the metal that faults act on. */
const FIRST_SAMPLED = 2;

const SECOND_FAULT_CHANCE = 0.5;
const MOST_PARTS_AT_FAULT = 3;

/** An edge shows through the powder from the first lift, and could jam a hard blade beyond the second. */
const LIFT_UM = { shows: 55, most: 300 };

/** Ripples are made this much steeper. Otherwise half would be too faint by the rule, though the eye finds them. */
const RIPPLE_UM_PER_MM = 11;

/** The faults of one stretch. `turn`, from 0 to 1, picks the main one: turns that are evenly spread give an even mix. */
export function drawFaults(
  random: Random,
  stretch: Plan,
  settings: RecipeSettings,
  turn: number,
): FaultSpec[] {
  const { healthy, strength, faults: weights } = settings;
  const kinds = new Set<DrawnFault>();
  if (turn >= healthy) {
    kinds.add(kindAt((turn - healthy) / (1 - healthy), weights));
    if (random.chance(SECOND_FAULT_CHANCE)) kinds.add(kindAt(random.next(), weights));
  }
  const melting = splitSpans(stretch.reference(FIRST_SAMPLED));
  const standing = stretch.parts.filter(({ id }) => melting.has(id));
  const faults = [...kinds].flatMap((kind): FaultSpec[] => {
    const last = stretch.layerCount;
    const layers: FaultLayers = [random.integer(FIRST_SAMPLED, Math.ceil((FIRST_SAMPLED + last) / 2)), last];
    const parts = random.shuffled(standing).slice(0, random.integer(1, MOST_PARTS_AT_FAULT));
    if (kind === "deviation") {
      const mmPerLayer = (strength * random.logBetween(0.6, 4)) / lengthOf(layers);
      return parts.slice(0, 1).map(({ id }) => ({ kind: "drift", layers, part: id, mmPerLayer }));
    }
    const drawn = FAULTS_SHOWING[kind](random, { ...stretch, parts }, layers[0]);
    const aimed = kind === "spatter" ? parts.map(({ id }) => ({ ...drawn[0], part: id })) : drawn;
    return aimed.map((fault) => scaled(fault, layers, strength));
  });
  if (settings.clutter && random.chance(0.2)) faults.push(...smudges(random, stretch));
  if (random.chance(settings.cameraFaults)) faults.push(cameraFault(random, stretch));
  return faults;
}

function kindAt(share: number, weights: Record<DrawnFault, number>): DrawnFault {
  const kinds = DRAWN_FAULTS.filter((kind) => weights[kind] > 0);
  let left = share * sumBy(kinds, (kind) => weights[kind]);
  return kinds.find((kind) => (left -= weights[kind]) < 0) ?? kinds[0];
}

/** A fault of one layer, made stronger or weaker, and to last through some. */
function scaled(fault: FaultSpec, layers: FaultLayers, strength: number): FaultSpec {
  const lasting = { layer: undefined, layers };
  switch (fault.kind) {
    case "streak":
      return { ...fault, ...lasting, heightUm: strength * fault.heightUm! };
    case "hopping":
      return {
        ...fault,
        ...lasting,
        heightUm: strength * (fault.heightUm! + RIPPLE_UM_PER_MM * fault.periodMm),
      };
    case "short-feed":
      // A pit is older than the stretch, so no metal of the stretch stands in it.
      if (fault.depthMm) return { ...fault, fromLayer: 1, depthMm: Math.min(50, strength * fault.depthMm) };
      return { ...fault, ...lasting, dose: Math.max(0, 1 - strength * (1 - fault.dose!)) };
    case "spatter":
      return { ...fault, ...lasting, strength: Math.min(1, strength * fault.strength!) };
    case "anomaly":
      return { ...fault, ...lasting, heightUm: strength * fault.heightUm! };
    case "debris":
      return { ...fault, sizeMm: strength * fault.sizeMm! };
    case "warp": {
      // What lifts in one layer shows in the next.
      const liftUm = Math.min(LIFT_UM.most, LIFT_UM.shows + strength * (fault.umPerLayer! - LIFT_UM.shows));
      return {
        ...fault,
        ...lasting,
        layers: [layers[0] - 1, layers[1] - 1],
        umPerLayer: liftUm / lengthOf(layers),
      };
    }
    default:
      return fault;
  }
}

/** Mild enough to leave most of the bed to be seen. */
function cameraFault(random: Random, { grid }: Plan): FaultSpec {
  return random.pick<FaultSpec>([
    { kind: "dead-lamp", fromLayer: 1, strength: random.between(0.3, 0.6) },
    { kind: "fogging-window", fromLayer: 1, strength: random.between(0.3, 0.7), growthLayers: 1 },
    { kind: "lost-focus", fromLayer: 1, blurMm: grid.mmPerPx * random.between(1, 2.5) },
    { kind: "recoater-in-view", fromLayer: 1, widthMm: grid.width * grid.mmPerPx * random.between(0.1, 0.2) },
  ]);
}

function lengthOf([first, last]: FaultLayers): number {
  return last - first + 1;
}
