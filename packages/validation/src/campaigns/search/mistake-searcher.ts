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
  quarry: SearchTargetName;
  /** Hunts with other numbers try other builds. */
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
  trophies: WorstCase[];
}

/** Of the time, if there is anything to shrink. */
const SHRINKING_SHARE = 1 / 3;

/** A simpler build must keep this much of the mistake's weight. */
const KEPT_WEIGHT = 0.9;

/** Each hunt draws from its own stretch of every sweep, beyond the builds of the campaign itself. */
const STRETCH = 1_000_000;

/** Hunts with one printer and one monitor, which last as long as it does. */
export class MistakeSearcher {
  readonly #campaign: Campaign;
  readonly #rig: TestPrinter;
  readonly #monitor: Monitor;
  readonly #nowMs: () => number;
  #builds = 0;

  constructor(campaign: Campaign, rig: TestPrinter, monitor: Monitor, nowMs = Date.now) {
    this.#campaign = campaign;
    this.#rig = rig;
    this.#monitor = monitor;
    this.#nowMs = nowMs;
  }

  async hunt(hunt: SearchAssignment): Promise<SearchResults> {
    this.#builds = 0;
    const worst = await this.#track(hunt);
    const trophies: WorstCase[] = [];
    for (const trophy of worst) {
      const shareMs = (hunt.deadlineMs - this.#nowMs()) / (worst.length - trophies.length);
      trophies.push(await this.#shrink(trophy, hunt, this.#nowMs() + shareMs));
    }
    return { builds: this.#builds, trophies };
  }

  /** Half the builds are fresh, and half press on the worst mistakes so far. */
  async #track(hunt: SearchAssignment): Promise<WorstCase[]> {
    const { number, deadlineMs } = hunt;
    const { seed, sweeps } = this.#campaign;
    const quarry: SearchTarget = SEARCH_TARGETS[hunt.quarry];
    const grounds = quarry.grounds(sweeps);
    const random = new Random(seed, "hunt", number);
    const worst = new Map<string, WorstCase>();
    const shrinkingMs = SHRINKING_SHARE * (deadlineMs - this.#nowMs());
    while (grounds.length > 0 && this.#nowMs() < deadlineMs - (worst.size > 0 ? shrinkingMs : 0)) {
      const lead = worst.size > 0 && random.chance(0.5) ? random.pick([...worst.values()]) : undefined;
      const sweep = grounds.find(({ name }) => name === lead?.build.sweep) ?? random.pick(grounds);
      const fresh = drawBuild(seed, sweep, (number + 1) * STRETCH + this.#builds);
      const found = lead
        ? await this.#try(quarry.press(lead.build, fresh, random), hunt).catch(ifUnbuildable)
        : await this.#try(fresh, hunt);
      for (const trophy of found) {
        if (trophy.weight > (worst.get(trophy.group)?.weight ?? 0)) worst.set(trophy.group, trophy);
      }
    }
    return [...worst.values()];
  }

  #shrink(trophy: WorstCase, hunt: SearchAssignment, endMs: number): Promise<WorstCase> {
    const machines = this.#campaign.sweeps.flatMap(({ machine }) => machine);
    const stock = machines.find(({ name }) => name === trophy.build.setting.machine)!;
    return shrinkFailingBuild(trophy, stock, async (build) => {
      const found = this.#nowMs() < endMs ? await this.#try(build, hunt).catch(ifUnbuildable) : [];
      return found.find(
        ({ group, weight }) => group === trophy.group && weight >= KEPT_WEIGHT * trophy.weight,
      );
    });
  }

  /** A build that the deadline cuts short gives nothing. */
  async #try(build: CampaignBuild, { quarry: name, deadlineMs }: SearchAssignment): Promise<WorstCase[]> {
    const quarry: SearchTarget = SEARCH_TARGETS[name];
    const timeUp = AbortSignal.timeout(Math.max(0, Math.ceil(deadlineMs - this.#nowMs())));
    const untilTimeUp: Monitor = (address, stop) => this.#monitor(address, AbortSignal.any([stop, timeUp]));
    this.#builds++;
    const trial = await this.#rig.build(await loadScenario(build.scenario), build.layers, untilTimeUp);
    if (timeUp.aborted) return [];
    if (trial.failure) throw new BedtwinError("monitor-failed", `The monitor ${trial.failure}.`);
    const mistakes = mistakesOf(assessBuild(trial)).filter((mistake) => quarry.weigh(mistake) > 0);
    return Promise.all(
      mistakes.map(async (mistake) => ({
        build,
        mistake,
        group: quarry.groupOf(mistake),
        weight: quarry.weigh(mistake),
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
