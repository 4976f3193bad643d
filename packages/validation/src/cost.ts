import { countPixels, mapSpans, type Plan, type ScriptedAction, SUPPORT } from "@bedtwin/scene";
import { timesRealTime } from "@bedtwin/sim-printer";
import { dosedPowderMm3, powderKg, type Simulation } from "@bedtwin/synth-data";

/** Machine time and powder. */
export interface ResourceUse {
  hours: number;
  powderKg: number;
}

/** What a build that has ended gave, and what it took. */
export interface BuildCost {
  parts: number;
  /** Those that are finished and sound. */
  goodParts: number;
  /** The ids of the others. */
  lostParts: number[];
  spent: ResourceUse;
  /** To make the other parts again, each at an equal share of the planned build, as on a shared plate. */
  remake: ResourceUse;
}

/** How much better one build did than another, remakes included. A loss is negative. */
export interface Saving extends ResourceUse {
  parts: number;
}

/** To open the chamber, fit and level a blade, and flood the chamber again. */
const BLADE_CHANGE_HOURS = 0.5;
const MS_PER_HOUR = 3_600_000;
const realPace = timesRealTime(1);

/** With `layerCount`, the job was meant to end there. */
export function costOf(simulation: Simulation, layerCount = simulation.plan.layerCount): BuildCost {
  const { plan, scenario, layersBuilt, powder } = simulation;
  const actions = simulation.recording().actions.filter(({ layer }) => layer <= simulation.surface.layer);
  const isFinished = (index: number): boolean =>
    layersBuilt >= layerCount ||
    layersBuilt * plan.layerUm >= Math.floor(plan.parts[index].boundsMm[1][2] * 1000);
  const parts = plan.parts.length;
  const lostParts = simulation
    .parts()
    .flatMap(({ id, state }, at) => (state === "sound" && isFinished(at) ? [] : id));
  const goodParts = parts - lostParts.length;
  const lostShare = 1 - goodParts / parts;
  const plannedMm3 = dosedPowderMm3({ ...plan, layerCount }, scenario.dose);
  return {
    parts,
    goodParts,
    lostParts,
    spent: {
      hours: machineHours(plan, layersBuilt, actions),
      powderKg: powderKg(plan, powder.suppliedMm3),
    },
    remake: {
      hours: lostShare && lostShare * machineHours(plan, layerCount, []),
      powderKg: powderKg(plan, lostShare * plannedMm3),
    },
  };
}

export function savingOf(build: BuildCost, baseline: BuildCost): Saving {
  const less = (what: keyof ResourceUse): number =>
    baseline.spent[what] + baseline.remake[what] - (build.spent[what] + build.remake[what]);
  return { parts: build.goodParts - baseline.goodParts, hours: less("hours"), powderKg: less("powderKg") };
}

function machineHours(plan: Plan, layers: number, actions: readonly ScriptedAction[]): number {
  const count = (name: ScriptedAction["action"]): number =>
    actions.filter(({ action }) => action === name).length;
  const lastMelted = new Map<number, number>();
  for (const action of actions.toReversed()) {
    if (action.action === "exclude-part")
      lastMelted.set(action.part, action.layer - (action.phase === "exposure" ? 0 : 1));
  }
  let ms = (layers + count("recoat")) * realPace("recoat", 0);
  for (let layer = 1; layer <= layers; layer++) {
    const melted = mapSpans(plan.reference(layer), (value) =>
      layer > (lastMelted.get(value & ~SUPPORT) ?? Infinity) ? 0 : 1,
    );
    ms += realPace("exposure", countPixels(melted) * plan.grid.mmPerPx ** 2);
  }
  return ms / MS_PER_HOUR + count("replace-blade") * BLADE_CHANGE_HOURS;
}
