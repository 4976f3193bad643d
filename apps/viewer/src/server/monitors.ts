// Which monitor judged a build, and which other builds show another's results for the same one.
import { basename } from "node:path";
import type { Store, StoredBuild } from "@bedtwin/monitor";
import type { PeerBuild } from "./api.ts";
import type { StoredSimulation } from "./truth.ts";

/** Peers are sought among so many of the newest builds. */
const SEARCHED_BUILDS = 200;

export function monitorNameOf(
  { model, policy }: StoredBuild,
  simulation?: Partial<StoredSimulation>,
): string {
  if (!model) return simulation?.monitor ?? "Unknown monitor";
  return `bedtwin (model ${basename(model.name)}, policy ${policy!.name})`;
}

/** Reanalyses of the same frames, and builds of the same scenario and seed, newest first. */
export function peersOf(store: Store, build: StoredBuild): PeerBuild[] {
  const own = scenarioKey(store.extra(build.id));
  return store
    .builds({ limit: SEARCHED_BUILDS })
    .filter(({ id, job }) => id !== build.id && job.name === build.job.name)
    .flatMap((other) => {
      const extra = store.extra(other.id);
      const sharesFrames = (other.originalId ?? other.id) === (build.originalId ?? build.id);
      const isPeer = sharesFrames || (own !== undefined && scenarioKey(extra) === own);
      return isPeer ? { id: other.id, monitor: monitorNameOf(other, extra) } : [];
    });
}

/** Without the actions, which depend on the monitor. */
function scenarioKey({ scenario }: Partial<StoredSimulation>): string | undefined {
  return scenario && JSON.stringify({ ...scenario, actions: undefined });
}
