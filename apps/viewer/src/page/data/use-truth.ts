import type { BuildProgress, Truth } from "../../server/api.ts";
import type { ViewSettings } from "../settings/settings.ts";
import { request } from "./request.ts";
import { useLatest } from "./use-latest.ts";

/** What really happened in a simulated build, while the settings show it. */
export function useTruth({ id, simulation }: BuildProgress, settings: ViewSettings): Truth | undefined {
  const isWanted = settings.truth && simulation;
  const truth = useLatest(isWanted ? `builds/${id}/truth?of=${simulation}` : null, request<Truth>);
  return isWanted ? truth : undefined;
}
