import type { Plan } from "@bedtwin/scene";

export interface DemoScenario {
  /** What `runBuild` is given. */
  scenario: string | object;
  plan: Plan;
  /** Says which faults were added, if any. */
  added?: string;
}

/** A scenario runs unchanged. A lone geometry file has no faults, so two are added for the monitor to find. */
export async function demoScenario(source: string): Promise<DemoScenario> {
  const { isGeometryFile, planBuild } = await import("@bedtwin/scene");
  const { loadScenario } = await import("@bedtwin/synth-data");
  const plan = await planBuild(await loadScenario(source));
  if (!isGeometryFile(source)) return { scenario: source, plan };

  // Late enough for the part to be recognisable, and early enough that the user need not wait long.
  const lifted = Math.min(240, Math.ceil(0.15 * plan.layerCount));
  const starved = Math.ceil(lifted / 2);
  const faults = [
    { kind: "short-feed", layers: [starved, starved], dose: 0.6 },
    { kind: "warp", part: 1, fromLayer: lifted, umPerLayer: 7 },
  ];
  return {
    scenario: { name: plan.name, parts: [{ file: source }], faults },
    plan,
    added: `The demo adds a short feed in layer ${starved}, and warps the part from layer ${lifted}.`,
  };
}
