import { InputError, type ReferenceImage } from "@bedtwin/scene";
import type { JudgedFile } from "../../store/records.ts";
import { Recorder, type RecorderOptions, type WatchReport } from "../recorder.ts";
import { partsSeen } from "../parts-seen.ts";
import type { ReadFile } from "./ledger.ts";
import type { NamedFrame, NamedJob } from "../../sources/folder/naming.ts";
import type { References } from "../../sources/folder/references.ts";

/** All the files of one moment, duplicates included. */
export type MomentFiles = (NamedFrame & ReadFile)[];

/** For each lamp, the first file that can be read, or failing that the first. */
export function chosenOf(shot: MomentFiles): MomentFiles {
  return [...new Set(shot.map(({ lamp }) => lamp))].map((lamp) => {
    const files = shot.filter((file) => file.lamp === lamp);
    return files.find(({ fault }) => !fault) ?? files[0];
  });
}

/** Records one build of a folder. Its parts and its height become known as it grows. */
export class FolderBuild {
  readonly recorder: Recorder;
  readonly references: References | undefined;
  readonly #layerCount: number | undefined;
  readonly #onNote: RecorderOptions["onNote"];
  #hasLackedReference = false;
  #isComplete: boolean;

  /** `layerCount` is the user's, if there is one. */
  constructor(options: RecorderOptions, references: References | undefined, layerCount: number | undefined) {
    this.#isComplete = options.store.buildOfRun(options.job.build)?.outcome === "completed";
    this.recorder = new Recorder(options);
    this.references = references;
    this.#layerCount = layerCount;
    this.#onNote = options.onNote;
    references?.recall(options.store, this.recorder.buildId);
  }

  get isComplete(): boolean {
    return this.#isComplete;
  }

  async record(
    shot: MomentFiles,
    planned: ReferenceImage | InputError | undefined,
    named: NamedJob,
  ): Promise<JudgedFile[]> {
    const { recorder } = this;
    const chosen = chosenOf(shot);
    const [{ name, layer, phase, attempt }] = chosen;
    const moment = { layer, phase, attempt };
    for (const twin of shot.filter((file) => !chosen.includes(file)))
      this.#onNote?.(`${twin.name} is a second frame of layer ${layer}, and is left out.`);
    if (recorder.isLate(moment)) this.#onNote?.(`${name} came after later frames, and is judged on its own.`);
    if (this.references && !planned && !this.#hasLackedReference)
      this.#onNote?.(`${name} has no reference, so no parts are measured there.`);
    this.#hasLackedReference = !planned;

    const reference = this.references?.place(planned, recorder.job.grid);
    const isPlanned = !(reference instanceof InputError);
    const height = this.#layerCount ?? this.references?.layerCount ?? 0;
    recorder.describe({
      layerCount: Math.max(recorder.job.layerCount, height, named.frames.at(-1)!.layer),
      parts: partsSeen(recorder.job.parts, isPlanned ? reference : undefined),
    });
    recorder.recordGapBefore(moment, named.phases);
    const files = [...new Set([...chosen, ...shot])].map(({ name: each, stamp, crc }) => ({
      name: each,
      stamp,
      crc,
    }));
    const result = await recorder.record({
      ...moment,
      pictures: chosen.map(({ lamp, picture }) => ({ lamp, ...picture })),
      reference: isPlanned ? reference : undefined,
      fault: chosen.find(({ fault }) => fault)?.fault ?? (isPlanned ? undefined : reference.message),
      files,
    });
    this.#isComplete ||= layer === this.#layerCount && phase === named.phases.at(-1);
    return files.map((file) => ({ ...file, ...moment, buildId: recorder.buildId, judged: result.judged }));
  }

  end(): Promise<WatchReport> {
    return this.recorder.end(this.#isComplete ? "completed" : null);
  }
}
