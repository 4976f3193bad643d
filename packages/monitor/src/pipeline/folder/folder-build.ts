import { type Moment, momentOf } from "@bedtwin/scene";
import type { FolderJob } from "../../sources/folder/frame-folder.ts";
import type { References } from "../../sources/references.ts";
import type { JudgedFile } from "../../store/records.ts";
import { captureOf, type ReadMoment } from "../capture.ts";
import { partsSeen } from "../parts-seen.ts";
import { Recorder, type RecorderOptions, type WatchReport } from "../recorder.ts";
import type { StampedFile } from "./file-tracker.ts";

/** A lone frame that leaves out this many layers may be a stray. */
const LEAP_LAYERS = 3;

/** Records one build of a folder. Its parts and its height become known as it grows. */
export class FolderBuild {
  readonly recorder: Recorder;
  readonly references: References | undefined;
  readonly #options: RecorderOptions;
  #hasLackedReference = false;
  #isComplete: boolean;

  constructor(options: RecorderOptions, references: References | undefined) {
    this.#isComplete = options.store.buildOfRun(options.job.build)?.outcome === "completed";
    this.recorder = new Recorder(options);
    this.references = references;
    this.#options = options;
    references?.recall?.(this.recorder.storedReferences());
  }

  get isComplete(): boolean {
    return this.#isComplete;
  }

  /**
   * Whether no layer lies between the last frame and this one. Frames that come every so many layers do not count as
   * consecutive, since the step may be a coincidence.
   */
  follows(moment: Moment, job: FolderJob): boolean {
    return this.recorder.gapBefore(moment, job.phases).length === 0;
  }

  /** `fresh` are those of the moment's files that have no result yet. */
  async record(
    taken: ReadMoment,
    fresh: StampedFile[],
    job: FolderJob,
    isFinished: boolean,
  ): Promise<JudgedFile[]> {
    const { recorder, references } = this;
    const { onNote } = this.#options;
    const [{ name, layer, phase }] = fresh;
    if (references && !taken.planned && !this.#hasLackedReference)
      onNote?.(`${name} has no reference, so no parts are measured there.`);
    this.#hasLackedReference = !taken.planned;

    const capture = captureOf(taken, references, recorder.job);
    const isAhead = !isFinished && this.#leaps(capture, job);
    const height = job.settings.layerCount ?? references?.layerCount ?? 0;
    recorder.describe({
      layerCount: Math.max(recorder.job.layerCount, height, isAhead ? 0 : layer),
      parts: partsSeen(recorder.job.parts, capture.reference),
    });
    if (!isAhead) recorder.recordGapBefore(capture, job.phases, job.layerStep);
    const files = fresh.map((file) => ({ name: file.name, stamp: file.stamp, crc: file.crc }));
    const result = await recorder.record({ ...capture, files, isOutOfOrder: isAhead });
    const late = isAhead || recorder.last?.layer !== layer || recorder.last.phase !== phase;
    if (late)
      onNote?.(
        `${name} came ${isAhead ? "long before its turn" : "after later frames"}, and is judged apart from the others.`,
      );
    this.#isComplete ||= layer === job.settings.layerCount && phase === job.phases.at(-1);
    return files.map((file) => ({
      ...file,
      ...momentOf(result),
      buildId: recorder.buildId,
      judged: result.judged,
      late,
    }));
  }

  end(): Promise<WatchReport> {
    return this.recorder.end(this.#isComplete ? "completed" : null);
  }

  /**
   * Whether this frame jumps far ahead and may be a stray. The layers before it count as missing only once another
   * frame has come beyond it.
   */
  #leaps({ layer }: Moment, { frames, layerStep, settings }: FolderJob): boolean {
    const { last, buildId } = this.recorder;
    if (!last || layer - last.layer <= LEAP_LAYERS * layerStep) return false;
    const highest = this.#options.store.build(buildId)!.lastLayer;
    return (
      layer === frames.at(-1)!.layer && layer !== settings.layerCount && [last.layer, layer].includes(highest)
    );
  }
}
