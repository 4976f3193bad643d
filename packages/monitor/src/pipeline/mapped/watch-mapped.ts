import { setTimeout as sleep } from "node:timers/promises";
import { InputError, type Moment, type Outcome, type Phase } from "@bedtwin/scene";
import type { WatchReport } from "../recorder.ts";
import type { ClientAccess } from "../../sources/opcua/address.ts";
import { type ConnectionTask, type ConnectionOptions, stayConnected } from "../../sources/reconnect.ts";
import { printerVerdictOf } from "../printer-verdict.ts";
import { DueFrames } from "../../sources/mapped/due-frames.ts";
import { type FrameFetcher, framesOf } from "../../sources/mapped/frames.ts";
import type { ReadFrame } from "../../sources/frame-file.ts";
import { withPlan } from "../../sources/folder/frame-folder.ts";
import { requireBed } from "../../sources/settings.ts";
import { MappedMachine, type MachineState } from "../../sources/mapped/machine.ts";
import { lastRun, MappedBuild, type MappedBuildOptions } from "./mapped-build.ts";
import { phasesOf } from "../../sources/mapped/node-map.ts";
import { VerdictDelivery } from "../../sources/mapped/verdict-delivery.ts";

export interface MappedWatchOptions
  extends MappedBuildOptions, ConnectionOptions, Pick<ClientAccess, "login"> {
  /** Record verdicts, and send none. */
  observeOnly?: boolean;
  /** End with the first build, instead of waiting for the next. */
  once?: boolean;
}

/** Judges and stores the builds of any OPC UA machine that a node map describes, from the present moment on. */
export async function watchMapped(options: MappedWatchOptions): Promise<WatchReport[]> {
  requireBed(options);
  const watch = new MappedWatch(options);
  await stayConnected(watch, options);
  return watch.reports;
}

class MappedWatch implements ConnectionTask<MappedMachine> {
  readonly reports: WatchReport[] = [];
  readonly #options: MappedWatchOptions;
  readonly #phases: Phase[];
  readonly #frames: FrameFetcher;
  #agenda?: DueFrames;
  #build?: MappedBuild;
  #replies: VerdictDelivery[] = [];
  /** The picture that was judged last. While the machine still offers it, the next has not come. */
  #previous?: Uint8Array;
  #said = "";

  constructor(options: MappedWatchOptions) {
    this.#options = {
      ...withPlan(options),
      nodeMap: { ...options.nodeMap, ...(options.observeOnly && { verdict: {} }) },
    };
    this.#phases = phasesOf(options.nodeMap.phase);
    this.#frames = framesOf(options.nodeMap);
  }

  get isDone(): boolean {
    return Boolean(this.#options.once) && this.reports.length > 0;
  }

  connect(): Promise<MappedMachine> {
    const { address, store, login, onNote, nodeMap } = this.#options;
    return MappedMachine.connect(address, { store: store.folder, login, onNote }, nodeMap);
  }

  async attend(machine: MappedMachine, isWorking: () => void): Promise<void> {
    const { signal, nodeMap } = this.#options;
    while (!this.isDone && !signal?.aborted) {
      const now = await machine.read();
      if (!now) this.#sayOnce("The machine's values have a bad status. Waiting for good ones.");
      const isBusy = now !== undefined && (await this.#step(machine, now));
      isWorking();
      if (!isBusy) await sleep(nodeMap.pollMs, undefined, { signal }).catch(() => {});
    }
  }

  interrupted(): boolean {
    this.#build?.setState("disconnected");
    return this.#agenda !== undefined;
  }

  async leave(outcome: Outcome | null = null): Promise<void> {
    const build = this.#build;
    [this.#agenda, this.#build, this.#replies] = [undefined, undefined, []];
    if (build) this.reports.push(await build.end(outcome));
  }

  /** Does one piece of work, and returns whether there may be another already. */
  async #step(machine: MappedMachine, now: MachineState): Promise<boolean> {
    const { nodeMap, layerCount = now.layerCount } = this.#options;
    const outcome = now.state === "building" || now.state === "paused" ? undefined : now.state;
    if (!outcome && this.#agenda?.isAnotherBuild(now)) return this.leave().then(() => true);
    const agenda = (this.#agenda ??= outcome ? undefined : this.#newAgenda(now));
    if (!agenda) {
      this.#sayOnce("Waiting for the machine's next picture.");
      return false;
    }
    agenda.heard(outcome ? { layer: now.layer } : now);
    if (outcome === "completed") agenda.close(layerCount);
    this.#build?.setState(now.state);

    if (!outcome) await this.#sendReplies(machine, agenda, now.state === "paused");
    if (agenda.due.length > 0) return this.#judgeNext(machine, agenda, now);
    const isThrough = !nodeMap.state && this.#replies.length === 0 && this.#build?.hasReached(layerCount);
    if (outcome || isThrough) await this.leave(outcome ?? "completed");
    return false;
  }

  async #sendReplies(machine: MappedMachine, agenda: DueFrames, isPaused: boolean): Promise<void> {
    for (const reply of this.#replies) {
      const standing = { isPresent: agenda.isPresent(reply.verdict), isPaused };
      if (await reply.send(machine, standing, this.#options.onNote))
        this.#replies = this.#replies.filter((each) => each !== reply);
    }
  }

  #newAgenda({ job, layer, phase }: MachineState): DueFrames | undefined {
    if (!phase || layer < 1) return undefined;
    const { store, nodeMap } = this.#options;
    const { stored } = lastRun(this.#options, job);
    // With no state to read, a machine that has finished looks just as it did in its last layer.
    if (!nodeMap.state && stored?.outcome && layer >= stored.lastLayer) return undefined;
    const isCarriedOn = stored && !stored.outcome && stored.lastLayer === layer;
    const attempt = (isCarriedOn && store.result(stored.id, { layer, phase: "recoat" })?.attempt) || 1;
    return new DueFrames(job, this.#phases, { layer, phase, attempt });
  }

  async #judgeNext(machine: MappedMachine, agenda: DueFrames, now: MachineState): Promise<boolean> {
    const { store, nodeMap, patienceS = 5 } = this.#options;
    const [{ sinceMs, ...moment }] = agenda.due;
    const found = await this.#frames(machine, moment, agenda);
    const taken = found === "gone" ? undefined : this.#ifNew(found);
    const isPatient = found !== "gone" && performance.now() - sinceMs < 1000 * patienceS;
    if (isPatient && !taken?.picture.image) return false;
    agenda.due.shift();
    this.#previous = taken?.picture.data ?? this.#previous;
    // The next moment that is recorded lists the whole gap.
    if (!taken && agenda.due.length > 0) return true;
    const build = (this.#build ??= await this.#begin(now, moment, taken));
    if (!build) return true;

    // A monitor that was killed cannot know whether its last verdict went, so that is sent again.
    const stored = store.result(build.recorder.buildId, moment);
    if (!stored && build.recorder.isLate(moment)) return true;
    const verdict = printerVerdictOf(build.recorder.job.build, stored ?? (await build.record(moment, taken)));
    this.#replies.push(new VerdictDelivery(nodeMap, verdict, !agenda.isPresent(moment)));
    this.#said = "";
    return true;
  }

  #ifNew(taken: ReadFrame | undefined): ReadFrame | undefined {
    return taken && this.#previous && Buffer.compare(taken.picture.data, this.#previous) === 0
      ? undefined
      : taken;
  }

  /** A build's grid comes from its first picture. */
  async #begin(
    now: MachineState,
    { layer }: Moment,
    taken: ReadFrame | undefined,
  ): Promise<MappedBuild | undefined> {
    if (taken?.picture.image) return MappedBuild.begin(this.#options, now, layer, taken);
    const why = taken?.fault ?? `No picture came for layer ${layer}`;
    const problem = `${why.replace(/\.$/, "")}. Check frames in the node map.`;
    if (this.#options.once) throw new InputError("bad-image", problem);
    return void this.#sayOnce(problem);
  }

  #sayOnce(note: string): void {
    if (note !== this.#said) this.#options.onNote?.(note);
    this.#said = note;
  }
}
