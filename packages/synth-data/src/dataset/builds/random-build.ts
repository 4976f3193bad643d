import { isAbsolute } from "node:path";
import { DEFAULT_DOSE, type Machine, type Plan, readBackgrounds } from "@bedtwin/scene";
import type { PixelArrayPool } from "../../bed/pixel-array-pool.ts";
import type { View } from "../../camera/frame-labels.ts";
import { randomMachine } from "../../camera/random-machine.ts";
import { Random } from "../../random.ts";
import { Simulation } from "../../simulation.ts";
import { randomPlate } from "../../variety/random-plate.ts";
import type { Recipe } from "../recipe.ts";
import { type DatasetBuild, buildOfSeed, layersToSample, withAllLamps } from "./build.ts";
import { drawFaults } from "./sequence-faults.ts";
import { pickParts, scatterParts } from "./part-folder.ts";

const LAYER_UM = 40;

/** Steps by which the numbers of builds and of their sequences fill 0 to 1 evenly (Roberts's R2 sequence). */
const EVEN_STEP = { build: 0.754_877_666_2, sequence: 0.569_840_291 };

/**
 * A plate on a machine, both drawn from the seed, with sequences spread over its height. Each has faults of its own
 * and is simulated from a sound layer just below it, so it costs the same however high it lies.
 */
export async function randomBuild(
  recipe: Recipe,
  seed: number,
  planes: PixelArrayPool,
): Promise<DatasetBuild> {
  const { settings, machines, partFiles } = recipe;
  const { sequence, phases, samplesPerBuild, layers } = settings;
  const random = new Random(seed, "dataset-build");
  const view = random.pick(settings.views);
  const named = machines[buildOfSeed(seed) % machines.length];
  const picked = pickParts(random, partFiles, named);
  const leastMm = Math.max(0, ...picked.map(({ sizeMm: [width, depth] }) => 1.05 * Math.max(width, depth)));
  const stated =
    named === "random" ? anyMachine(random, view, settings.framePx, leastMm) : withAllLamps(named);
  const { background } = stated;
  const real = background && isAbsolute(background) ? await readBackgrounds(background, stated) : undefined;
  const machine = real?.machine ?? stated;
  const plan =
    picked.length > 0
      ? await scatterParts(random, picked, machine, LAYER_UM)
      : randomPlate(random, machine, LAYER_UM, layers?.[1] ?? random.integer(500, 3500));

  // Up to the top of the first part, or the tallest would stand alone in most samples.
  const firstPartLayers = Math.floor((1000 * plan.parts[0].boundsMm[1][2]) / LAYER_UM);
  const top = firstPartLayers >= (layers?.[0] ?? 1) + sequence ? firstPartLayers : plan.layerCount;
  const [first, last] = layersToSample(`A plate of ${plan.parts[0].name}`, top, settings);
  const wanted = Math.max(1, Math.floor(samplesPerBuild / (sequence * phases.length)));
  const count = Math.min(wanted, Math.floor((last - first + 1) / sequence));
  const room = Math.floor((last - first + 1) / count);
  const starts = random.shuffled(
    Array.from({ length: count }, (_, at) => first + at * room + random.integer(0, room - sequence)),
  );

  let current: { simulation: Simulation; skipped: number } | undefined;
  return {
    view,
    clutter: settings.clutter,
    starts: () => starts,
    simulationOf(layer) {
      const rank = starts.findIndex((start) => start <= layer && layer < start + sequence);
      if (rank < 0) return undefined;
      const skipped = starts[rank] - 2;
      if (current?.skipped === skipped) return current;
      const stretch = { ...stretchOf(plan, starts[rank], sequence), backgrounds: real?.frames };
      const own = new Random(seed, "dataset-faults", rank);
      const turn = (buildOfSeed(seed) * EVEN_STEP.build + rank * EVEN_STEP.sequence + 0.5) % 1;
      const scenario = {
        name: plan.name,
        // Frames are keyed by seed and layer, and every stretch counts its layers from 1.
        seed: own.integer(2 ** 40, 2 ** 52),
        machine,
        layerUm: LAYER_UM,
        dose: DEFAULT_DOSE,
        parts: [],
        faults: drawFaults(own, stretch, settings, turn),
        actions: [],
      };
      return (current = { simulation: new Simulation(scenario, stretch, planes.reclaimed()), skipped });
    },
  };
}

/** Some layers of a plan, on one more that is like their first. */
function stretchOf(plan: Plan, start: number, count: number): Plan {
  const references = Array.from({ length: count }, (_, at) => plan.reference(start + at));
  return {
    ...plan,
    layerCount: count + 1,
    isolate: undefined,
    reference: (layer) => references[Math.max(0, layer - 2)],
  };
}

/** Its frames have one size in either view. */
function anyMachine(random: Random, view: View, framePx: number, leastMm: number): Machine {
  const mount = random.chance(0.5) ? "oblique" : view === "raw" ? "askew" : "overhead";
  const machine = randomMachine(random, { gridPx: framePx, view: mount, plain: false, leastMm });
  if (view === "rectified" || mount === "askew") return machine;
  const { widthPx, corners } = machine.camera;
  // Further off than the bed needs, to show more of the chamber.
  const zoom = random.between(0.8, 1) / widthPx;
  const camera = {
    widthPx: framePx,
    heightPx: framePx,
    corners: corners.map((corner) =>
      corner.map((px) => framePx * (0.5 + (px - widthPx / 2) * zoom)),
    ) as typeof corners,
    distortion: random.between(0, 0.06),
  };
  return { ...machine, camera };
}
