import { isAbsolute } from "node:path";
import {
  BUILT_IN_SCENARIOS,
  clamp,
  few,
  FieldError,
  InputError,
  mapSpans,
  NOTHING,
  outline,
  type Plan,
  planBuild,
  type Scenario,
  splitSpans,
  uniteBounds,
  withMachineName,
} from "@bedtwin/scene";
import { type FaultSpec, loadScenario } from "@bedtwin/synth-data";
import type { Draft, Preview } from "./api.ts";
import type { Uploads } from "./uploads.ts";

const CONTOURS = 8;

/** `source` is a built-in name, an upload's key or a draft. `companions` are the uploads that it may name. */
export function readDraft(
  uploads: Uploads,
  source: string | object,
  companions: string[] = [],
): Promise<Scenario<FaultSpec>> {
  const locate = (typed: string): string => uploads.locate(typed, companions);
  const isUpload = typeof source === "string" && !BUILT_IN_SCENARIOS.some((name) => name === source);
  return loadScenario(isUpload ? locate(source) : source, locate);
}

export async function openDraft(...source: Parameters<typeof readDraft>): Promise<Draft> {
  return draftOf(source[0], await readDraft(...source));
}

/** Files that lie elsewhere, such as those of a zip, become uploads. */
async function draftOf(uploads: Uploads, scenario: Scenario<FaultSpec>): Promise<Draft> {
  if (scenario.background || scenario.parts.some((part) => "references" in part)) {
    const next = "Start it with `bedtwin demo FILE`.";
    throw new InputError("uses-images", `The page cannot take a scenario that uses images. ${next}`);
  }
  const parts: Draft["parts"] = [];
  for (const part of scenario.parts)
    parts.push("file" in part ? { ...part, file: await uploads.keyFor(part.file) } : part);
  const { policy } = scenario;
  return {
    ...withMachineName(scenario),
    parts,
    policy: policy && isAbsolute(policy) ? await uploads.keyFor(policy) : policy,
  };
}

export function filesOf(parts: Draft["parts"]): string[] {
  return parts.flatMap((part) => ("file" in part ? part.file : []));
}

/** Plans a job, and refuses a fault that its build would never reach. */
export async function planDraft(scenario: Scenario<FaultSpec>): Promise<Plan> {
  const plan = await planBuild(scenario);
  for (const [index, fault] of scenario.faults.entries()) {
    const { layer, layers, fromLayer } = fault as Extract<FaultSpec, { kind: "warp" }>;
    const first = layer ?? layers?.[0] ?? fromLayer ?? 1;
    if (first > plan.layerCount)
      throw new FieldError(
        ["faults", index],
        `it starts in layer ${first}, but the build has only ${plan.layerCount}; remove it`,
      );
  }
  return plan;
}

/** The plate seen from above. */
export function previewOf(plan: Plan): Preview {
  const { machine, grid, layerUm, layerCount, notes } = plan;
  // The parts of one file are drawn and moved as one.
  const entryIds = new Map(plan.parts.map(({ id, entryId = id }) => [id, entryId]));
  const cuts = new Map<number, ReturnType<typeof splitSpans>>();
  const cutAt = (layer: number): ReturnType<typeof splitSpans> => {
    if (!cuts.has(layer))
      cuts.set(layer, splitSpans(mapSpans(plan.reference(layer), (value) => entryIds.get(value) ?? 0)));
    return cuts.get(layer)!;
  };
  // A full plate shares its heights, so that the cuts stay few however many parts it has.
  const step = Math.ceil(layerCount / (4 * CONTOURS));
  const parts = [...new Set(entryIds.values())].map((id): Preview["parts"][number] => {
    const members = plan.parts.filter((part) => entryIds.get(part.id) === id);
    const name = few(
      members.map((part) => part.name),
      3,
    );
    const [low, high] = uniteBounds(members.map(({ boundsMm }) => boundsMm));
    const [first, last] = [Math.floor((1000 * low[2]) / layerUm) + 1, Math.floor((1000 * high[2]) / layerUm)];
    const layers = Array.from({ length: CONTOURS }, (_, at) => {
      const even = first + ((at + 0.5) / CONTOURS) * (last - first);
      return clamp(step * Math.round(even / step), first, last);
    });
    return {
      id,
      name,
      at: [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2],
      sizeMm: [high[0] - low[0], high[1] - low[1], high[2] - low[2]],
      contours: [...new Set(layers)].map((layer) => outline(cutAt(layer).get(id) ?? NOTHING)),
    };
  });
  const bedMm: Preview["bedMm"] = [machine.bedMm[0], machine.bedMm[1]];
  return {
    bedMm,
    mmPerPx: grid.mmPerPx,
    recoatDirection: machine.recoater.direction,
    layerCount,
    parts,
    notes,
  };
}
