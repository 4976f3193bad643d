import type { DefectKind } from "@bedtwin/scene";
import type { Assessment } from "./assess-build.ts";
import type { CampaignBuild } from "./definition/draw-build.ts";

/** One build that a monitor saw through. */
export interface BuildResult extends Omit<CampaignBuild, "scenario" | "layers">, Assessment {
  /** The scenario that replays it, named from the campaign's folder; only if the monitor made a mistake in it. */
  file?: string;
}

/** One build in which a monitor crashed, hung or never came. */
export interface FailedBuild extends Pick<CampaignBuild, "sweep" | "number"> {
  failure: string;
}

export type BuildOutcome = BuildResult | FailedBuild;

export function isFinished(outcome: BuildOutcome): outcome is BuildResult {
  return !("failure" in outcome);
}

/** The same builds, as if they had faults of one kind only. */
export function withKind(builds: readonly BuildResult[], kind: DefectKind): BuildResult[] {
  return builds.map((build) => ({ ...build, faults: build.faults.filter((fault) => fault.kind === kind) }));
}
