import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { copyFile, mkdir, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join, sep } from "node:path";
import { DEFAULT_MODEL, TaughtModels } from "@bedtwin/monitor";
import { type Child, startChild } from "@bedtwin/runtime";
import { BedtwinError } from "@bedtwin/scene";
import writeFileAtomic from "write-file-atomic";
import { Uploads } from "../twin/uploads.ts";
import type { TeachingRecord, TeachingRequest, TeachingState } from "./api.ts";
import type { TeachingApi, TeachingListener } from "./child.ts";
import { describeSource, sourceOptions } from "./source-options.ts";

interface Run {
  state: NonNullable<TeachingState["running"]>;
  child: Child<TeachingApi>;
  isStopped: boolean;
  ended?: Promise<void>;
}

/** Teaches one model at a time in a child process, and keeps each in the store. It never switches to one by itself. */
export class Teacher {
  readonly models: TaughtModels;
  readonly #store: string;
  readonly #given: { model?: string; device?: string };
  #run?: Run;
  #failure: string | null = null;

  constructor(store: string, given: { model?: string; device?: string }) {
    this.models = new TaughtModels(store);
    this.#store = store;
    this.#given = given;
  }

  get state(): TeachingState {
    const recordOf = (name: string): TeachingRecord | null =>
      existsSync(this.#recordFile(name)) ? JSON.parse(readFileSync(this.#recordFile(name), "utf8")) : null;
    return {
      running: this.#run?.state ?? null,
      failure: this.#failure,
      models: this.models
        .names()
        .map((name) => ({ name, record: recordOf(name) }))
        .reverse(),
      inUse: this.models.inUse() ?? null,
      givenModel: this.#given.model === undefined ? null : basename(this.#given.model),
    };
  }

  start(request: TeachingRequest): void {
    if (this.#run)
      throw new BedtwinError("teaching-busy", "A model is being taught already. Wait, or stop it.");
    const from = this.#given.model ?? this.models.fileInUse() ?? DEFAULT_MODEL;
    const notes: string[] = [];
    const scratch = mkdtempSync(join(tmpdir(), "bedtwin-teach-"));
    const plainly = (text: string): string =>
      text.replaceAll(scratch + sep, "").replaceAll(this.#store, "The store");
    const listener: TeachingListener = {
      onProgress: (progress) => void (run.state = { ...progress, notes }),
      onNote: (note) => void notes.push(plainly(note)),
    };
    const entry = createRequire(import.meta.url).resolve("#teach-child");
    const child = startChild<TeachingApi>("trainer", entry, listener);
    const run: Run = (this.#run = { state: { stage: "reading", notes }, child, isStopped: false });
    this.#failure = null;
    run.ended = this.#teach(run, request, from, scratch)
      .catch(({ message }: Error) => void (this.#failure = run.isStopped ? null : plainly(message)))
      .then(() => child.stop())
      // Windows deletes no file that is still open.
      .then(() => rm(scratch, { recursive: true, force: true }).catch(() => {}))
      .then(() => (this.#run = undefined));
  }

  /** A model that is already learnt stays, with the scores that it has so far. */
  async stop(): Promise<void> {
    const run = this.#run;
    if (!run) return;
    run.isStopped = true;
    await Promise.all([run.child.stop(), run.ended]);
  }

  async #teach(
    { child, state }: Run,
    { source, steps, campaign }: TeachingRequest,
    from: string,
    scratch: string,
  ): Promise<void> {
    const [store, { device }, { models }] = [this.#store, this.#given, this];
    // A store that is read-only is refused now, and not after the training.
    await mkdir(models.folder, { recursive: true });
    const options = await sourceOptions(source, { store, uploads: new Uploads(store), scratch });
    const out = join(scratch, `${models.nextName()}.onnx`);
    const record: TeachingRecord = {
      at: new Date().toISOString(),
      source: describeSource(source),
      from: basename(from, ".onnx"),
      notes: state.notes,
      tables: await child.call.teach({ ...options, from, steps, device, out }),
    };
    const name = models.nextName();
    const keepRecord = (): Promise<void> => writeFileAtomic(this.#recordFile(name), JSON.stringify(record));
    await keepRecord();
    await copyFile(out.replace(/onnx$/, "card.md"), join(models.folder, `${name}.card.md`));
    await writeFileAtomic(models.fileOf(name), readFileSync(out));
    if (!campaign) return;
    record.tables.push(...(await child.call.runCampaign({ before: from, after: out, device })));
    await keepRecord();
  }

  #recordFile(name: string): string {
    return join(this.models.folder, `${name}.json`);
  }
}
