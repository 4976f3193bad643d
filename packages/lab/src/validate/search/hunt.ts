import { BedtwinError, InputError } from "@bedtwin/scene";
import { loadScenario, Random } from "@bedtwin/synth-data";
import { type Build, drawBuild } from "../campaign/draw.ts";
import { type Mistake, mistakesOf } from "../mistakes.ts";
import { replayText } from "../replay.ts";
import type { Setup } from "../tasks.ts";
import { assess } from "../trial/assess.ts";
import { loadMonitor, type Monitor } from "../trial/monitors.ts";
import { Rig } from "../trial/rig.ts";
import { QUARRIES, type Quarry, type QuarryName } from "./quarry.ts";
import { shrink, type Specimen } from "./shrink.ts";

/** One worker's part in a search. */
export interface Hunt {
  quarry: QuarryName;
  /** Hunts with other numbers try other builds. */
  number: number;
  /** By `Date.now()`. */
  deadlineMs: number;
}

/** The worst mistake of one group, and the smallest scenario that was found to show it. */
export interface Trophy extends Specimen {
  group: string;
  weight: number;
  text: string;
}

export interface Bag {
  builds: number;
  trophies: Trophy[];
}

/** The rest of the time goes on shrinking, if there is anything to shrink. */
const HUNTING_SHARE = 0.65;

/** A simpler build must keep this much of the mistake's weight. */
const KEPT_WEIGHT = 0.9;

/** Each hunt draws from its own stretch of every sweep, beyond the builds of the campaign itself. */
const STRETCH = 1_000_000;

export async function hunter({
  campaign,
  monitors: [choice],
  timeoutS,
}: Setup): Promise<(hunt: Hunt) => Promise<Bag>> {
  const [rig, monitor] = [new Rig(timeoutS), await loadMonitor(choice)];
  return async ({ quarry: name, number, deadlineMs }) => {
    const quarry: Quarry = QUARRIES[name];
    const grounds = quarry.grounds(campaign.sweeps);
    const random = new Random(campaign.seed, "hunt", number);
    const worst = new Map<string, Trophy>();
    const huntingEndsMs = deadlineMs - (1 - HUNTING_SHARE) * (deadlineMs - Date.now());
    let builds = 0;

    while (grounds.length > 0 && Date.now() < (worst.size > 0 ? huntingEndsMs : deadlineMs)) {
      const lead = worst.size > 0 && random.chance(0.5) ? random.pick([...worst.values()]) : undefined;
      const sweep = grounds.find((each) => each.name === lead?.build.sweep) ?? random.pick(grounds);
      const fresh = drawBuild(campaign.seed, sweep, (number + 1) * STRETCH + builds++);
      const trying = trophiesOf(
        lead ? quarry.press(lead.build, fresh, random) : fresh,
        quarry,
        rig,
        monitor,
        deadlineMs,
      );
      for (const trophy of await (lead ? trying.catch(ifUnbuildable) : trying)) {
        if (trophy.weight > (worst.get(trophy.group)?.weight ?? 0)) worst.set(trophy.group, trophy);
      }
    }

    const trophies: Trophy[] = [];
    for (const trophy of worst.values()) {
      const endsMs = Date.now() + (deadlineMs - Date.now()) / (worst.size - trophies.length);
      const stock = campaign.sweeps
        .flatMap(({ machine }) => machine)
        .find((each) => each.name === trophy.build.setting.machine)!;
      const retry = async (build: Build): Promise<Trophy | undefined> => {
        if (Date.now() >= endsMs) return undefined;
        builds++;
        const again = await trophiesOf(build, quarry, rig, monitor, deadlineMs).catch(ifUnbuildable);
        return again.find(
          ({ group, weight }) => group === trophy.group && weight >= KEPT_WEIGHT * trophy.weight,
        );
      };
      trophies.push(await shrink(trophy, stock, retry));
    }
    return { builds, trophies };
  };
}

/** A build that the deadline cuts short gives none. */
async function trophiesOf(
  build: Build,
  quarry: Quarry,
  rig: Rig,
  monitor: Monitor,
  deadlineMs: number,
): Promise<Trophy[]> {
  const timeUp = AbortSignal.timeout(Math.max(0, Math.ceil(deadlineMs - Date.now())));
  const scenario = await loadScenario(build.scenario);
  const trial = await rig.build(scenario, build.layers, (address, stop) =>
    monitor(address, AbortSignal.any([stop, timeUp])),
  );
  if (timeUp.aborted) return [];
  if (trial.failure) throw new BedtwinError("monitor-failed", `The monitor ${trial.failure}.`);
  const trophyOf = async (mistake: Mistake): Promise<Trophy> => ({
    build,
    mistake,
    group: quarry.groupOf(mistake),
    weight: quarry.weigh(mistake),
    text: await replayText(trial, mistake.text),
  });
  return Promise.all(
    mistakesOf(assess(trial))
      .filter((mistake) => quarry.weigh(mistake) > 0)
      .map(trophyOf),
  );
}

/** A fault may outgrow its limits, or lose the part that it names. */
function ifUnbuildable(error: unknown): never[] {
  if (error instanceof InputError) return [];
  throw error;
}
