import { BedtwinError, InputError } from "@bedtwin/scene";
import { loadScenario, Random } from "@bedtwin/synth-data";
import { assessBuild } from "../assess-build.ts";
import { type CampaignBuild, drawBuild } from "../definition/draw-build.ts";
import type { Campaign } from "../definition/read.ts";
import { mistakesOf } from "../mistakes.ts";
import { replayText } from "../replay.ts";
import type { Monitor } from "../../monitors/choice.ts";
import type { TestPrinter } from "../trial/test-printer.ts";
import { shrinkFailingBuild, type FailingBuild } from "./shrink.ts";
import { SEARCH_TARGETS, type SearchTarget, type SearchTargetName } from "./targets.ts";

/** One worker's part in a search. */
export interface SearchAssignment {
  target: SearchTargetName;
  /** Assignments with different numbers try different builds. */
  number: number;
  /** By `Date.now()`. */
  deadlineMs: number;
}

/** The worst mistake of one group, and the smallest scenario that was found to show it. */
export interface WorstCase extends FailingBuild {
  group: string;
  weight: number;
  text: string;
}

export interface SearchResults {
  builds: number;
  worstCases: WorstCase[];
}

/** The share of the time that is kept for simplifying the mistakes found, if there are any. */
const SHRINKING_SHARE = 1 / 3;

/** A simpler build must keep this much of the mistake's weight. */
const KEPT_WEIGHT = 0.9;

/** Each assignment draws from its own range of every sweep's indexes, beyond those of the campaign's builds. */
const STRETCH = 1_000_000;

/** Searches for mistakes with one printer and one monitor, which are reused for all its assignments. */
export class MistakeSearcher {
  readonly #campaign: Campaign;
  readonly #printer: TestPrinter;
  readonly #monitor: Monitor;
  readonly #nowMs: () => number;
  #builds = 0;

  constructor(campaign: Campaign, printer: TestPrinter, monitor: Monitor, nowMs = Date.now) {
    this.#campaign = campaign;
    this.#printer = printer;
    this.#monitor = monitor;
    this.#nowMs = nowMs;
  }

  async search(assignment: SearchAssignment): Promise<SearchResults> {
    this.#builds = 0;
    const worst = await this.#explore(assignment);
    const worstCases: WorstCase[] = [];
    for (const worstCase of worst) {
      const shareMs = (assignment.deadlineMs - this.#nowMs()) / (worst.length - worstCases.length);
      worstCases.push(await this.#shrink(worstCase, assignment, this.#nowMs() + shareMs));
    }
    return { builds: this.#builds, worstCases };
  }

  /** Half the builds are drawn at random, and half are harder variants of the worst mistakes so far. */
  async #explore(assignment: SearchAssignment): Promise<WorstCase[]> {
    const { number, deadlineMs } = assignment;
    const { seed, sweeps } = this.#campaign;
    const target: SearchTarget = SEARCH_TARGETS[assignment.target];
    const candidates = target.sweepsToDraw(sweeps);
    const random = new Random(seed, "hunt", number);
    const worst = new Map<string, WorstCase>();
    const shrinkingMs = SHRINKING_SHARE * (deadlineMs - this.#nowMs());
    while (candidates.length > 0 && this.#nowMs() < deadlineMs - (worst.size > 0 ? shrinkingMs : 0)) {
      const lead = worst.size > 0 && random.chance(0.5) ? random.pick([...worst.values()]) : undefined;
      const sweep = candidates.find(({ name }) => name === lead?.build.sweep) ?? random.pick(candidates);
      const fresh = drawBuild(seed, sweep, (number + 1) * STRETCH + this.#builds);
      const found = lead
        ? await this.#try(target.escalate(lead.build, fresh, random), assignment).catch(ifUnbuildable)
        : await this.#try(fresh, assignment);
      for (const worstCase of found) {
        if (worstCase.weight > (worst.get(worstCase.group)?.weight ?? 0))
          worst.set(worstCase.group, worstCase);
      }
    }
    return [...worst.values()];
  }

  #shrink(worstCase: WorstCase, assignment: SearchAssignment, endMs: number): Promise<WorstCase> {
    const machines = this.#campaign.sweeps.flatMap(({ machine }) => machine);
    const usualMachine = machines.find(({ name }) => name === worstCase.build.setting.machine)!;
    return shrinkFailingBuild(worstCase, usualMachine, async (build) => {
      const found = this.#nowMs() < endMs ? await this.#try(build, assignment).catch(ifUnbuildable) : [];
      return found.find(
        ({ group, weight }) => group === worstCase.group && weight >= KEPT_WEIGHT * worstCase.weight,
      );
    });
  }

  /** A build that the deadline cuts short gives nothing. */
  async #try(build: CampaignBuild, { target: name, deadlineMs }: SearchAssignment): Promise<WorstCase[]> {
    const target: SearchTarget = SEARCH_TARGETS[name];
    const timeUp = AbortSignal.timeout(Math.max(0, Math.ceil(deadlineMs - this.#nowMs())));
    const untilTimeUp: Monitor = (address, stop) => this.#monitor(address, AbortSignal.any([stop, timeUp]));
    this.#builds++;
    const trial = await this.#printer.build(await loadScenario(build.scenario), build.layers, untilTimeUp);
    if (timeUp.aborted) return [];
    if (trial.failure) throw new BedtwinError("monitor-failed", `The monitor ${trial.failure}.`);
    const mistakes = mistakesOf(assessBuild(trial)).filter((mistake) => target.severityOf(mistake) > 0);
    return Promise.all(
      mistakes.map(async (mistake) => ({
        build,
        mistake,
        group: target.groupOf(mistake),
        weight: target.severityOf(mistake),
        text: await replayText(trial, mistake.text),
      })),
    );
  }
}

/** A fault may outgrow its limits, or lose the part that it names. */
function ifUnbuildable(error: unknown): never[] {
  if (error instanceof InputError) return [];
  throw error;
}
