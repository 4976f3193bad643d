import { clamp, type Machine, type Plan, type SurfaceDefect } from "@bedtwin/scene";
import type { FaultSpec } from "../faults/kinds.ts";
import type { Random } from "../random.ts";
import { randomPit } from "./random-pit.ts";

type Drawer = (random: Random, plan: Plan, layer: number) => FaultSpec[];

/** For each kind of defect, what draws faults that show as one in a given layer. */
export const FAULTS_SHOWING: Record<SurfaceDefect, Drawer> = {
  "super-elevation": lift,
  streak: streaks,
  hopping,
  "short-feed": (random, plan, layer) =>
    random.chance(0.5) ? [randomPit(random, plan, layer)] : shortFeed(random, plan, layer),
  debris,
  spatter: soot,
  anomaly: scars,
};

/** Each kind, and its chance in a layer. */
const KINDS: [Drawer, number][] = [
  [streaks, 0.17],
  [hopping, 0.1],
  [shortFeed, 0.16],
  [debris, 0.18],
  [lift, 0.2],
  [soot, 0.12],
  [scars, 0.08],
];

const PIT_CHANCE = 0.22;

const SMUDGE_DARKENING = 0.04;

/** Faults that are strong enough to show at once. */
export function randomFaults(random: Random, plan: Plan): FaultSpec[] {
  if (random.chance(0.025)) return shortFeed(random, plan, 1);
  const faults = random.chance(0.4) ? smudges(random, plan) : [];
  if (random.chance(plan.machine.look.melt.brightness < 1 ? 0.3 : 0.05))
    faults.push(...soot(random, plan, 1));
  // A pit that starts in the second layer has the first layer's parts standing in it.
  const hasPit = random.chance(PIT_CHANCE);
  if (hasPit) faults.push(randomPit(random, plan, random.chance(0.8) ? 1 : 2));
  const kinds = KINDS.filter(([draw]) => !hasPit || draw !== shortFeed);
  for (let layer = 2; layer <= plan.layerCount; layer++) {
    for (const [draw, chance] of kinds) if (random.chance(chance)) faults.push(...draw(random, plan, layer));
  }
  return faults;
}

/** Faint hairlines, single lines, wide soft bands, and the bundles of fine lines that a worn blade draws. */
function streaks(random: Random, { grid, machine }: Plan, layer: number): FaultSpec[] {
  const [strokeMm, bladeMm] = extentsOf(machine);
  const stretch = random.chance(0.3)
    ? { fromMm: strokeMm * random.between(0, 0.5), lengthMm: strokeMm * random.between(0.4, 1) }
    : {};
  const streak = (atMm: number, widthPx: number, heightUm: number): FaultSpec => ({
    kind: "streak",
    layer,
    ...(widthPx < 6 && stretch),
    atMm: clamp(atMm, 0, bladeMm),
    widthMm: widthPx * grid.mmPerPx,
    heightUm,
  });
  return times(random.integer(1, 4), () => {
    const atMm = bladeMm * random.between(0.06, 0.94);
    const draw = random.next();
    if (draw < 0.18) return [streak(atMm, random.between(1.5, 3.2), random.logBetween(6, 25))];
    if (draw < 0.55) {
      return [
        streak(atMm, random.logBetween(1.8, 12), random.pick([1, 1, -0.4]) * random.logBetween(15, 130)),
      ];
    }
    if (draw < 0.8) {
      const widthPx = random.between(4, 16);
      return [streak(atMm, widthPx, random.between(5, 9)), streak(atMm, widthPx / 2, random.between(5, 30))];
    }
    const spreadMm = grid.mmPerPx * random.between(5, 25);
    return times(random.integer(2, 5), () => [
      streak(atMm + spreadMm * random.between(-1, 1), random.between(1.6, 3.4), random.logBetween(12, 80)),
    ]);
  });
}

function hopping(random: Random, { grid, machine }: Plan, layer: number): FaultSpec[] {
  const periodMm = random.chance(0.4) ? random.between(3, 5) : grid.mmPerPx * random.logBetween(5.5, 24);
  return [
    {
      kind: "hopping",
      layer,
      atMm: extentsOf(machine)[0] * random.between(0.05, 0.95),
      lengthMm: periodMm * random.logBetween(2, 14),
      periodMm,
      heightUm: periodMm * random.logBetween(4, 18),
    },
  ];
}

/** A feeder that starves the whole blade, a band of it, or a wedge that narrows up the stroke. */
function shortFeed(random: Random, { grid, machine }: Plan, layer: number): FaultSpec[] {
  const [, bladeMm] = extentsOf(machine);
  const dose = random.between(0.1, 0.8);
  const draw = random.next();
  if (draw < 0.3) return [{ kind: "short-feed", layer, dose }];
  const atMm = bladeMm * random.next();
  const widthMm = bladeMm * random.logBetween(0.1, 1.2);
  if (draw < 0.38) return [{ kind: "short-feed", layer, dose, atMm, widthMm }];
  const bandMm = 2 * grid.mmPerPx;
  const [bend, waves, ripple] = [
    random.between(0.7, 2.5),
    random.between(3, 14),
    random.logBetween(0.005, 0.12),
  ];
  return times(Math.floor(bladeMm / bandMm + 0.01), (band) => {
    const outward = ((band + 0.5) * bandMm - atMm) / widthMm;
    const share =
      dose + Math.abs(outward) ** bend + ripple * Math.sin(waves * outward) + 0.01 * random.next();
    if (share >= 1) return [];
    return [
      { kind: "short-feed", layer, dose: Math.max(0, share), atMm: (band + 0.5) * bandMm, widthMm: bandMm },
    ];
  });
}

/** Lumps, and torn strips that curl and taper, as chains of small ones. */
function debris(random: Random, { grid, machine }: Plan, layer: number): FaultSpec[] {
  const [widthMm, depthMm] = machine.bedMm;
  return times(random.integer(1, 5), () => {
    const strip = random.chance(0.4);
    const sizeMm = grid.mmPerPx * (strip ? random.between(2.5, 8) : random.logBetween(2.6, 32));
    let [x, y, heading] = [widthMm * random.next(), depthMm * random.next(), random.between(0, 2 * Math.PI)];
    const count = strip ? random.integer(5, 26) : random.pick([1, 1, 1, 3]);
    const curl = (random.pick([-1, 1]) * random.between(1, 3.2)) / count;
    return times(count, (link) => {
      const taper = strip
        ? 0.35 + 0.65 * Math.sin((Math.PI * (link + 0.5)) / count)
        : random.between(0.75, 1.15);
      heading += curl + 0.12 * random.normal();
      x = clamp(x + 0.45 * sizeMm * taper * Math.cos(heading), 0, widthMm);
      y = clamp(y + 0.45 * sizeMm * taper * Math.sin(heading), 0, depthMm);
      return [{ kind: "debris", layer, at: [x, y], sizeMm: Math.max(1.8 * grid.mmPerPx, sizeMm * taper) }];
    });
  });
}

/** Edges that lift in the layer before, so as to stand through this layer's powder. */
function lift(random: Random, { grid, parts }: Plan, layer: number): FaultSpec[] {
  if (random.chance(0.35)) return parts.flatMap(({ id }) => liftedEnds(random, grid.mmPerPx, id, layer));
  const isLip = random.chance(0.35);
  return parts
    .filter((_, index) => index === 0 || random.chance(0.6))
    .map(({ id }, index) => ({
      kind: "warp",
      layer: layer - 1,
      part: id,
      umPerLayer: random.chance(0.8) ? random.between(55, 160) : random.between(160, 330),
      towardsDeg: random.chance(0.4) ? 90 * random.integer(0, 3) : random.between(0, 360),
      sizeMm: grid.mmPerPx * (isLip ? random.between(5, 18) : random.logBetween(6, index === 0 ? 130 : 70)),
    }));
}

/** Both ends of a part peel, and show as two thin lips across the stroke. */
function liftedEnds(random: Random, mmPerPx: number, part: number, layer: number): FaultSpec[] {
  return [0, 180].map((towardsDeg) => ({
    kind: "warp",
    layer: layer - 1,
    part,
    umPerLayer: random.between(85, 140),
    towardsDeg,
    sizeMm: mmPerPx * random.between(5, 10),
  }));
}

function scars(random: Random, { grid, machine }: Plan, layer: number): FaultSpec[] {
  const [widthMm, depthMm] = machine.bedMm;
  return times(random.integer(1, 2), () => {
    const sizeMm = Math.min(200, grid.mmPerPx * random.logBetween(12, 150));
    const heightUm = Math.min(5000, grid.mmPerPx * random.logBetween(1200, 7000));
    const at: [number, number] = [widthMm * random.between(0.1, 0.9), depthMm * random.between(0.1, 0.9)];
    return [{ kind: "anomaly", layer, at, sizeMm, heightUm }];
  });
}

function soot(random: Random, { grid }: Plan, layer: number): FaultSpec[] {
  const strength = random.between(0.5, 1);
  return [{ kind: "spatter", layer, sizeMm: grid.mmPerPx * random.between(15, 90), strength }];
}

/**
 * The faint soot beside the parts of a healthy build, which truth does not call spatter. Where soot is black it is
 * thinner still, or it would be darker than a fault is on other machines.
 */
export function smudges(random: Random, { grid, machine }: Plan): FaultSpec[] {
  const strength = Math.min(random.between(0.06, 0.185), SMUDGE_DARKENING / machine.look.powder.soot);
  return [{ kind: "spatter", fromLayer: 1, sizeMm: grid.mmPerPx * random.logBetween(4, 50), strength }];
}

function extentsOf({ bedMm: [widthMm, depthMm], recoater }: Machine): [strokeMm: number, bladeMm: number] {
  return recoater.direction.endsWith("x") ? [widthMm, depthMm] : [depthMm, widthMm];
}

function times(count: number, draw: (index: number) => FaultSpec[]): FaultSpec[] {
  return Array.from({ length: count }, (_, index) => draw(index)).flat();
}
