import type { Random } from "@bedtwin/synth-data";
import type { CampaignBuild } from "../definition/draw-build.ts";
import type { LoadedSweep } from "../definition/read.ts";
import type { Mistake } from "../mistakes.ts";

/** A type of mistake to search for. */
export interface SearchTarget {
  /** The sweeps to draw fresh builds from. */
  sweepsToDraw(sweeps: LoadedSweep[]): LoadedSweep[];
  /** How bad a mistake is; 0 if it is not of this sort. Only the worst of each group is kept. */
  severityOf(mistake: Mistake): number;
  groupOf(mistake: Mistake): string;
  /** A build that is likely to show a worse mistake than this one did. `fresh` is one drawn anew. */
  escalate(build: CampaignBuild, fresh: CampaignBuild, random: Random): CampaignBuild;
}

const SIZE_FIELDS = ["sizeMm", "widthMm", "lengthMm"];

/** Healthy builds are kept short, so that the time covers more looks. */
const MOST_LAYERS = 40;

export const SEARCH_TARGETS = {
  /** The largest visible fault of each kind that is never found. */
  miss: {
    sweepsToDraw: (sweeps) => sweeps.filter(({ faults, oneOf }) => faults.length + oneOf.length > 0),
    severityOf: ({ type, sizeMm }) => (type === "missed" ? sizeMm! : 0),
    groupOf: ({ kind }) => kind!,
    escalate(build, _, random) {
      const growth = random.between(1.1, 1.8);
      const grow = ([field, value]: [string, unknown]): [string, unknown] => [
        field,
        SIZE_FIELDS.includes(field) ? Number((growth * Number(value)).toPrecision(3)) : value,
      ];
      const faults = build.scenario.faults.map((fault) =>
        Object.fromEntries(Object.entries(fault).map(grow)),
      );
      return { ...build, scenario: { ...build.scenario, faults } };
    },
  },
  /** A healthy build that is paused, or failing that, one that raises an alarm. */
  stop: {
    sweepsToDraw: (sweeps) =>
      sweeps.map((sweep) => ({
        ...sweep,
        faults: [],
        oneOf: [],
        layers: Math.min(MOST_LAYERS, sweep.layers),
      })),
    severityOf: ({ type }) => ["false-alarm", "false-pause"].indexOf(type) + 1,
    groupOf: () => "healthy",
    // The look that misled the monitor may mislead it further on other parts.
    escalate: ({ scenario: { machine }, setting }, fresh) => ({
      ...fresh,
      setting: { ...setting, geometry: fresh.setting.geometry },
      scenario: { ...fresh.scenario, machine },
    }),
  },
} satisfies Record<string, SearchTarget>;

export type SearchTargetName = keyof typeof SEARCH_TARGETS;
