import {
  checkPartsExist,
  countRuns,
  FieldError,
  mapSpans,
  type Plan,
  planBuild,
  type Point,
  runAt,
  type Scenario,
  splitSpans,
  SUPPORT,
  toMm,
} from "@bedtwin/scene";
import { buildUpTo, faultSchema, type FaultSpec, Random, Simulation, traitsOf } from "@bedtwin/synth-data";
import type { DrillBed } from "./api.ts";
import type { Drill } from "./drill-file.ts";
import { DEFAULT_LAYERS, type DrillFault } from "./drill-schema.ts";

/** Where in the watched layers a case starts: late enough to learn the usual look, early enough to play out. */
const ONSET = [0.15, 0.4];

/** A drill's plate, planned once, on which any of its cases can be built. */
export class DrillPlate {
  readonly plan: Plan;
  /** The first and last layer that the trainee sees. */
  readonly layers: [number, number];
  readonly #scenario: Scenario<FaultSpec>;

  static async create({ scenario, layers }: Pick<Drill, "scenario" | "layers">): Promise<DrillPlate> {
    return new DrillPlate(scenario, await planBuild(scenario), layers);
  }

  private constructor(scenario: Scenario<FaultSpec>, plan: Plan, layers: Drill["layers"]) {
    const { layerCount } = plan;
    const last = Math.min(layerCount, Math.max(DEFAULT_LAYERS + 1, Math.round(0.8 * layerCount)));
    this.#scenario = scenario;
    this.plan = plan;
    this.layers = layers ?? [Math.max(2, last - DEFAULT_LAYERS + 1), last];
    if (layerCount < Math.max(11, this.layers[1])) {
      const change = layers ? "choose lower layers" : "a drill needs 11; use a taller part or thinner layers";
      throw new FieldError(
        [layers ? "layers" : "parts"],
        `the build has only ${layerCount} layers; ${change}`,
      );
    }
  }

  get bed(): DrillBed {
    return { grid: this.plan.grid, recoatDirection: this.plan.machine.recoater.direction };
  }

  /** How many layers are sure to be watched after the onset. */
  get spareLayers(): number {
    return Math.floor((this.layers[1] - this.layers[0]) * (1 - ONSET[1]));
  }

  /** The layer in which an attempt's faults start. */
  #onset(seed: number): number {
    const [first, last] = this.layers;
    return Math.round(first + (last - first) * new Random(seed, "onset").between(ONSET[0], ONSET[1]));
  }

  /** The scenario of one attempt at a case. The seed settles the part that it is aimed at. */
  scenarioFor(faults: readonly DrillFault[], seed: number, onset = this.#onset(seed)): Scenario<FaultSpec> {
    const named = faults.find(({ part }) => part !== undefined)?.part as number | undefined;
    const part = named ?? new Random(seed, "target").pick([...this.#sections(this.layers[1]).keys()]);
    const across = this.plan.machine.recoater.direction.endsWith("x") ? 1 : 0;
    const timed = faults.map(({ afterLayers, forLayers, ...fault }, index) => {
      const from = onset + afterLayers;
      const { usualLayers, aim } = traitsOf(fault.kind);
      const count = forLayers ?? (usualLayers === 1 ? 1 : undefined);
      const timing = count ? { layers: [from, from + count - 1] } : { fromLayer: from };
      const at = this.#pointOn(part, from, new Random(seed, "aim", index));
      return faultSchema.parse({ ...aim?.({ part, at, acrossMm: at?.[across] }), ...fault, ...timing });
    });
    const scenario = { ...this.#scenario, seed, faults: timed };
    checkPartsExist(
      scenario,
      this.plan.parts.map(({ id }) => id),
    );
    return scenario;
  }

  /** A simulation that has built every layer below this one. */
  buildBelow(scenario: Scenario<FaultSpec>, layer: number): Simulation {
    const simulation = new Simulation(scenario, this.plan);
    buildUpTo(simulation, layer - 1);
    return simulation;
  }

  /** Well within the part's section, which may narrow as it grows. */
  #pointOn(part: number, layer: number, random: Random): Point | undefined {
    const section = this.#sections(layer).get(part);
    if (!section) return undefined;
    const { row, start, end } = runAt(section, Math.floor(countRuns(section) * random.between(0.25, 0.75)));
    return toMm(this.plan.grid, start + (end - start) * random.between(0.3, 0.7), row + 0.5);
  }

  #sections(layer: number): ReturnType<typeof splitSpans> {
    return splitSpans(mapSpans(this.plan.reference(layer), (value) => (value < SUPPORT ? value : 0)));
  }
}
