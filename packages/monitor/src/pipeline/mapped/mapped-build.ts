import { type Moment, type Outcome, type Phase, readFrameHeader } from "@bedtwin/scene";
import type { FrameResult } from "../../result.ts";
import type { StoredBuild } from "../../store/records.ts";
import { Recorder, type RecorderOptions, type WatchReport } from "../recorder.ts";
import { newJob, resumedJob, showsChamber, showsSameBed } from "../build-job.ts";
import { referenceImageOf } from "../capture.ts";
import { openReferences } from "../../sources/folder/references.ts";
import { placeReference, type References } from "../../sources/references.ts";
import type { FrameSettings } from "../../sources/settings.ts";
import { partsSeen } from "../parts-seen.ts";
import { commonLayout, type ReadFrame } from "../../sources/frame-file.ts";
import type { MachineState } from "../../sources/mapped/machine.ts";
import { type NodeMap, phasesOf } from "../../sources/mapped/node-map.ts";

export interface MappedBuildOptions
  extends
    Omit<FrameSettings, "pattern" | "phase">,
    Omit<RecorderOptions, "job" | "source" | "showsChamber" | "originalId" | "previews"> {
  address: string;
  nodeMap: NodeMap;
}

/** The last build of a job that the store has from this machine, and a name for the one after it. */
export function lastRun(
  { store, address }: MappedBuildOptions,
  job: string,
): { stored?: StoredBuild; next: string } {
  let stored: StoredBuild | undefined;
  for (let count = 1; ; count++) {
    const next = `${address} ${job} #${count}`;
    const found = store.buildOfRun(next);
    if (!found) return { stored, next };
    stored = found;
  }
}

/** Records one build of a mapped machine, which names no run and tells nothing of its bed. */
export class MappedBuild {
  readonly recorder: Recorder;
  readonly #options: MappedBuildOptions;
  readonly #references: References | undefined;
  readonly #phases: Phase[];
  #state = "";

  private constructor(options: MappedBuildOptions, recorder: Recorder, references?: References) {
    this.recorder = recorder;
    this.#options = options;
    this.#references = references;
    this.#phases = phasesOf(options.nodeMap.phase);
    references?.recall?.(recorder.storedReferences());
  }

  /** Carries on a build that was left unfinished no higher than this layer, or else begins one. */
  static async begin(
    options: MappedBuildOptions,
    now: MachineState,
    layer: number,
    { picture }: ReadFrame,
  ): Promise<MappedBuild> {
    const { address, nodeMap, layerCount = now.layerCount } = options;
    const references = openReferences(options);
    const planned = await references?.of({ name: "", layer });
    const { stored, next } = lastRun(options, now.job);
    const settings = { ...options, layerCount };
    const described = {
      name: now.job || nodeMap.machine,
      settings,
      recorded: { origins: { phase: "printer" } as const },
    };
    const isFile = !picture.format.startsWith("grey");
    const layout = commonLayout([isFile ? await readFrameHeader(picture.data) : picture]);
    const job =
      stored && !stored.outcome && stored.lastLayer <= now.layer && showsSameBed(stored.job, described)
        ? resumedJob(stored.job, described)
        : newJob(next, described, layout, referenceImageOf({ planned }));
    const recorder = new Recorder({
      ...options,
      job: {
        ...job,
        machine: nodeMap.machine,
        isObserveOnly: Object.keys(nodeMap.verdict ?? {}).length === 0,
        layerCount: job.layerCount || (references?.layerCount ?? 0),
      },
      source: address,
      showsChamber: showsChamber({ settings, isBedOnly: references !== undefined }),
    });
    return new MappedBuild(options, recorder, references);
  }

  /** Without a picture, the moment is listed as missed. So are those that were passed over on the way to it. */
  async record(moment: Moment, taken: ReadFrame | undefined): Promise<FrameResult> {
    const { recorder } = this;
    recorder.recordGapBefore(moment, this.#phases);
    if (!taken) return recorder.recordMissed(moment, "never came");
    const planned = await this.#references?.of({ name: "", layer: moment.layer });
    const { reference, fault } = placeReference(this.#references, planned, recorder.job.grid);
    const { layerCount, parts } = recorder.job;
    recorder.describe({ layerCount: Math.max(layerCount, moment.layer), parts: partsSeen(parts, reference) });
    // It was decoded before the build's depth was known.
    const image = recorder.job.bits ? undefined : taken.picture.image;
    const pictures = [{ lamp: 1, rectified: false, ...taken.picture, image }];
    return recorder.record({ ...moment, pictures, reference, fault: taken.fault ?? fault });
  }

  /** Whether this layer's last picture has been judged, and no further stroke was asked for. */
  hasReached(layer: number | undefined): boolean {
    const { last, buildId } = this.recorder;
    if (!last || last.layer !== layer || last.phase !== this.#phases.at(-1)) return false;
    return this.#options.store.result(buildId, last)!.action !== "recoat";
  }

  setState(state: string): void {
    if (state === this.#state) return;
    const { store, onNote } = this.#options;
    store.setPrinterStatus(this.recorder.buildId, { state, reason: "", excluded: [] });
    if (state === "paused") onNote?.("The machine is paused.");
    this.#state = state;
  }

  end(outcome: Outcome | null): Promise<WatchReport> {
    if (outcome) this.setState(outcome);
    return this.recorder.end(outcome);
  }
}
