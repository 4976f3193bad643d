import { InputError, type Size } from "@bedtwin/scene";
import type { BuildJob } from "../../result.ts";
import { FolderBuild } from "./folder-build.ts";
import { isLocated, newJob, resumedJob } from "../recorded-job.ts";
import type { FolderWatchOptions } from "./intake.ts";
import type { Ledger } from "./ledger.ts";
import type { NamedJob } from "../../sources/folder/naming.ts";
import type { References } from "../../sources/folder/references.ts";
import { bedOf } from "../../sources/folder/settings.ts";

/** Begins the build that a run of a folder's frames goes into, or takes it up again. */
export class BuildOpener {
  readonly #options: FolderWatchOptions;
  readonly #folder: string;
  readonly #ledger: Ledger;
  readonly #sayOnce: (note: string) => void;

  constructor(folder: string, ledger: Ledger, options: FolderWatchOptions, sayOnce: (note: string) => void) {
    this.#options = options;
    this.#folder = folder;
    this.#ledger = ledger;
    this.#sayOnce = sayOnce;
  }

  /** Undefined if no frame has yet shown its size, or if the job is left out. */
  async describe(job: NamedJob, runName: string, reference: Size | undefined): Promise<BuildJob | undefined> {
    const settings = this.#options;
    const stored = settings.store.buildOfRun(runName);
    const frame = stored ? undefined : await this.#firstSize(job);
    if (!stored && !frame) return undefined;
    try {
      return stored
        ? resumedJob(stored.job, job, settings)
        : newJob(runName, job, settings, frame!, reference);
    } catch (error) {
      // Settings that have served another job are not at fault, and pictures of something else must not end the watch.
      if (!(error instanceof InputError) || this.#ledger.judged.size === 0) throw error;
      this.#sayOnce(`${job.name} is left out. ${error.message}`);
      this.#ledger.passOver(job.frames.map(({ name }) => name));
      return undefined;
    }
  }

  open(job: NamedJob, described: BuildJob, references: References | undefined): FolderBuild {
    const settings = this.#options;
    for (const note of bedOf(settings).notes) this.#sayOnce(note);
    if (job.unphased) {
      this.#sayOnce(
        `Names such as ${job.unphased} do not tell the phase, so the frames are taken to be after exposure. ` +
          "Set --phase recoat if they are after recoating, or give a pattern in the config.",
      );
    }
    described.layerCount ||= Math.max(references?.layerCount ?? 0, job.frames.at(-1)!.layer);
    const showsChamber = !isLocated(settings) && !references;
    const options = { ...settings, job: described, source: this.#folder, showsChamber };
    return new FolderBuild(options, references, settings.layerCount);
  }

  async #firstSize({ frames }: NamedJob): Promise<Size | undefined> {
    let fault = "";
    for (const { name } of frames.filter((frame) => this.#ledger.isPending(frame.name))) {
      const file = await this.#ledger.read(name);
      if (file?.picture.image) return file.picture.image;
      fault ||= file?.fault ?? "";
    }
    if (fault && this.#options.once) throw new InputError("bad-image", `No frame can be judged: ${fault}.`);
    if (fault) this.#sayOnce(`${fault}. Waiting for a frame that can be read.`);
    return undefined;
  }
}
