import { isDeepStrictEqual } from "node:util";
import type { Machine } from "@bedtwin/scene";
import type { CampaignBuild } from "../definition/draw-build.ts";
import type { Mistake } from "../mistakes.ts";
import { TIMELY_LAYERS } from "../trial/faults.ts";

type Timing = { layer?: number; fromLayer?: number; layers?: number[] };

/** A build that shows a mistake. */
export interface FailingBuild {
  build: CampaignBuild;
  mistake: Mistake;
}

/**
 * Takes away what the mistake does not need, until nothing more can go. `retry` builds a simpler candidate, and gives
 * it back if the mistake is still there; so once it gives nothing, as when time is up, this ends.
 */
export async function shrinkFailingBuild<T extends FailingBuild>(
  specimen: T,
  stock: Machine,
  retry: (build: CampaignBuild) => Promise<T | undefined>,
): Promise<T> {
  for (const candidate of simplerThan(specimen, stock)) {
    const smaller = await retry(candidate);
    if (smaller) return shrinkFailingBuild(smaller, stock, retry);
  }
  return specimen;
}

/** Those that save the most come first. */
function* simplerThan({ build, mistake }: FailingBuild, stock: Machine): Generator<CampaignBuild> {
  const { scenario, layers } = build;
  const { faults, link, parts, machine } = scenario;
  const changed = (fields: Partial<CampaignBuild["scenario"]>): CampaignBuild => ({
    ...build,
    scenario: { ...scenario, ...fields },
  });

  const enough = mistake.layer + (mistake.type === "missed" ? TIMELY_LAYERS : 0);
  if (enough < layers) yield { ...build, layers: enough };
  const current = faults.filter((fault) => isActive(fault, mistake.layer));
  if (current.length < faults.length) yield changed({ faults: current });
  for (const fewer of subsets(faults, 0)) yield changed({ faults: fewer });
  for (const fewer of subsets(link, 0)) yield changed({ link: fewer });
  for (const fewer of subsets(parts, 1)) yield changed({ parts: fewer });
  if (!isDeepStrictEqual(machine, stock)) {
    yield { ...changed({ machine: stock }), setting: { ...build.setting, look: "stock", noise: 1 } };
    for (const [aspect, usual] of Object.entries(stock.look)) {
      const look = { ...machine.look, [aspect]: usual };
      if (!isDeepStrictEqual(look, machine.look)) yield changed({ machine: { ...machine, look } });
    }
  }
  for (const [at, part] of parts.entries()) {
    if (!("pointsMm" in part && "heightMm" in part)) continue;
    const { id, at: place, heightMm } = part;
    yield changed({ parts: parts.with(at, { id, at: place, shape: "cylinder", diameterMm: 10, heightMm }) });
  }
}

function isActive(fault: object, at: number): boolean {
  const { layer, fromLayer = 1, layers = [layer ?? fromLayer, layer ?? Infinity] } = fault as Timing;
  return layers[0] <= at && at <= layers[1];
}

/** The list without each half, then without each quarter, and so on down to single items. */
function* subsets<T>(items: T[], least: number): Generator<T[]> {
  if (items.length <= least) return;
  for (let size = Math.ceil(items.length / 2); ; size = Math.ceil(size / 2)) {
    for (let from = 0; from < items.length; from += size) yield items.toSpliced(from, size);
    if (size === 1) return;
  }
}
