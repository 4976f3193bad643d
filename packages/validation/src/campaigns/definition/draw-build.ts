import { InputError, type LinkSpec, type Machine, type PartInput, type Scenario } from "@bedtwin/scene";
import { type FaultName, type FaultSpec, loadScenario, Random, traitsOf } from "@bedtwin/synth-data";
import { withLook } from "./looks.ts";
import type { Campaign, LoadedSweep } from "./read.ts";
import type { FaultTemplate } from "./schema.ts";
import { drawParts, microns } from "./shapes.ts";
import { type Swept, valueAt } from "./swept-value.ts";

/** One build of a campaign. */
export interface CampaignBuild {
  sweep: string;
  /** Counts from 1 within the sweep. */
  number: number;
  layers: number;
  /** What was drawn for it, by name. */
  setting: { machine: string; geometry: string; look: string; noise: number };
  /** Shaped like a scenario file. */
  scenario: {
    seed: number;
    machine: Machine;
    layerUm: number;
    parts: PartInput[];
    faults: Fields[];
    link: LinkSpec[];
  };
}

type Fields = Record<string, unknown>;

/** Training's simulations have seeds up to 2³¹, and those of datasets from 10¹⁰. */
const SEEDS = [2 ** 32, 2 ** 33] as const;

/** A monitor sees this many sound layers before the first fault, and has two more to report the last. */
const [LEAD_LAYERS, TAIL_LAYERS] = [3, 2];

/** How long a fault lasts unless its template says, if it neither grows nor is a single event. */
const USUAL_LAYERS = 3;

/** A fault without an end starts within this many layers of its turn. */
const LATEST_START = 6;

/** Fields whose lists are one value each. */
const PAIRS = new Set(["at", "layers"]);

/** Each build as its sweep, and its place in that sweep. */
export function listBuilds({ sweeps }: Campaign): [sweep: LoadedSweep, index: number][] {
  return sweeps.flatMap((sweep) =>
    Array.from({ length: sweep.builds }, (_, at): [LoadedSweep, number] => [sweep, at]),
  );
}

/** A build depends on the seed, its own sweep and its index, so a campaign can grow and keep the builds it has. */
export function drawBuild(seed: number, sweep: LoadedSweep, index: number): CampaignBuild {
  const { name, layers } = sweep;
  const randomFor = (purpose: string): Random => new Random(seed, "validation-build", name, index, purpose);
  const choose = <T>(field: string, swept: Swept<T>): T => valueAt(swept, index, seed, `${name}/${field}`);

  const [look, noise] = [choose("look", sweep.look), choose<number>("noise", sweep.noise)];
  const machine = withLook(choose("machine", sweep.machine), look, noise, randomFor("look"));
  const layerUm = choose<number>("layerUm", sweep.layerUm);
  const geometry = choose("geometry", sweep.geometry);
  const isDrawn = typeof geometry === "string";
  const heightMm = microns((layers * layerUm) / 1000);
  const parts = isDrawn ? drawParts(randomFor("parts"), geometry, machine, heightMm) : geometry;

  const faults = sweep.faults.flatMap((template, at) =>
    drawFaults(template, index, layers, seed, `${name}/${at}`),
  );
  if (sweep.oneOf.length > 0) {
    const at = choose("oneOf", [...sweep.oneOf.keys()]);
    const turn = Math.floor(index / sweep.oneOf.length);
    faults.push(...drawFaults(sweep.oneOf[at], turn, layers, seed, `${name}/oneOf/${at}`));
  }
  // A given part may be far taller than the build.
  const link = sweep.link.map((spec): LinkSpec =>
    spec.kind === "random" ? { layers: [1, layers], ...spec } : spec,
  );
  return {
    sweep: name,
    number: index + 1,
    layers,
    setting: { machine: machine.name, geometry: isDrawn ? geometry : "given", look, noise },
    scenario: { seed: randomFor("seed").integer(...SEEDS), machine, layerUm, parts, faults, link },
  };
}

/** What is wrong with a scenario is said of the sweep that drew it. */
export function scenarioOf({ scenario, sweep, number }: CampaignBuild): Promise<Scenario<FaultSpec>> {
  return loadScenario({ ...scenario, name: `${sweep} ${number}` }).catch((cause: unknown) => {
    if (!(cause instanceof InputError)) throw cause;
    throw new InputError(cause.code, `In build ${number} of the sweep "${sweep}", ${cause.message}`, {
      cause,
    });
  });
}

function drawFaults(
  { count, ...fields }: FaultTemplate,
  turn: number,
  layers: number,
  seed: number,
  key: string,
): Fields[] {
  const shareLayers = (layers - LEAD_LAYERS - TAIL_LAYERS) / count;
  return Array.from({ length: count }, (_, copy) => {
    const draw = turn * count + copy;
    const values = Object.entries(fields).map(([field, swept]) => [
      field,
      PAIRS.has(field) ? swept : valueAt(swept, draw, seed, `${key}/${field}`),
    ]);
    const { forLayers = lastingOf(fields.kind), ...fault } = Object.fromEntries(values);
    if (fault.layer ?? fault.layers ?? fault.fromLayer) return fault;
    const room =
      forLayers === Infinity ? Math.min(LATEST_START, shareLayers) : Math.max(0, shareLayers - forLayers);
    const offset = room * new Random(seed, "fault-start", key, draw).next();
    const first = 1 + LEAD_LAYERS + Math.floor(copy * shareLayers + offset);
    if (forLayers === Infinity) return { ...fault, fromLayer: first };
    return { ...fault, ...(forLayers === 1 ? { layer: first } : { layers: [first, first + forLayers - 1] }) };
  });
}

function lastingOf(kind: FaultName): number {
  const { isGrowing, usualLayers } = traitsOf(kind);
  return isGrowing ? Infinity : usualLayers === 1 ? 1 : USUAL_LAYERS;
}
