import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { few, type FrameHeader, InputError, readFrameHeader } from "@bedtwin/scene";
import type { SettingOrigins } from "../../setting-origins.ts";
import { commonLayout, FIRST_FRAMES, type FrameLayout, readFrameFile } from "../frame-file.ts";
import type { RecordedJob } from "../recorded-job.ts";
import type { References } from "../references.ts";
import { type FrameSettings, knownBed, type MissingSetting, missingSetting } from "../settings.ts";
import { isTomography } from "./parse-path.ts";
import { folderSource, listImages } from "./listing.ts";
import type { NamedFrame } from "./read-names.ts";
import { type NamedJob, FileClassifier } from "./classify-files.ts";
import { countsFrom0, pairingQuestions, pairsByLayer } from "./reference-pairing.ts";
import { openReferences, ReferenceFolder } from "./references.ts";

export interface FolderOptions {
  /** No more frames will come. */
  isFinished: boolean;
  /** Folders within it that hold no frames. */
  leftOut?: readonly string[];
}

export type FolderJob = RecordedJob & NamedJob;

const NAMED_STRAYS = 3;

/** A folder of frames, finished or still being written to. Every command reads one through this. */
export class FrameFolder {
  /** The real path. */
  readonly path: string;
  readonly #given: string;
  readonly #settings: FrameSettings;
  readonly #isFinished: boolean;
  readonly #leftOut: string[];
  readonly #classifier: FileClassifier;

  constructor(path: string, settings: FrameSettings, { isFinished, leftOut = [] }: FolderOptions) {
    const { references } = settings;
    this.path = folderSource(path);
    this.#given = path;
    this.#settings = settings;
    this.#isFinished = isFinished;
    this.#leftOut = leftOut
      .filter((each) => statSync(each, { throwIfNoEntry: false })?.isDirectory())
      .map((each) => realpathSync(each));
    if (references) this.#leftOut.push(folderSource(references));
    this.#classifier = new FileClassifier(this.path, withPlan(settings), isFinished);
  }

  /** Its images, each with its size and time of last change. */
  list(depth?: number): Map<string, string> {
    return listImages(this.path, this.#leftOut, depth);
  }

  /** The jobs among these images, and the images that belong to none. `judged` gives the layers of earlier files. */
  name(
    images: readonly string[],
    judged?: ReadonlyMap<string, { layer: number }>,
  ): { jobs: NamedJob[]; strays: string[] } {
    const { job: chosen } = this.#settings;
    const all = this.#classifier.jobs(images, judged);
    const jobs = all.filter(
      ({ name, key }) => chosen === undefined || isSameName(name, chosen) || key === chosen,
    );
    if (jobs.length === 0 && all.length > 0 && this.#isFinished)
      throw new InputError(
        "no-such-job",
        `${this.#given} has no job ${chosen}. Give one of ${few(
          all.map(({ name }) => name),
          10,
        )}.`,
      );
    const frames = new Set(all.flatMap((job) => job.frames.map(({ name }) => name)));
    return { jobs, strays: images.filter((name) => !frames.has(name)) };
  }

  /** Why these images are left out, in a sentence for each reason. */
  strayNotes(strays: readonly string[]): string[] {
    const like = this.#settings.pattern ? "the pattern" : "the frames; give --pattern if that is wrong";
    const reasons: [string[], string][] = [
      [strays.filter(isTomography), "optical tomography is no photograph of the bed"],
      [strays.filter((name) => !isTomography(name)), `not named like ${like}`],
    ];
    return reasons.flatMap(([names, why]) =>
      names.length > 0 ? `Left out ${few(names, NAMED_STRAYS)}: ${why}.` : [],
    );
  }

  /** The refusal of a finished folder that has only these images. */
  noFrames(strays: readonly string[]): InputError {
    const { pattern } = this.#settings;
    const tomography = strays.find(isTomography);
    const problem = tomography
      ? `${tomography} is an image from optical tomography, and no photograph of the bed`
      : `${this.#given} holds no ${pattern ? `frames named ${pattern}` : "PNG, JPEG, TIFF or BMP frames"}`;
    return new InputError("no-images", `${problem}. Name the folder that the bed camera writes to.`);
  }

  /** `hasPlan` says that the user's plan, if there is one, is this job's. */
  async open(named: NamedJob, hasPlan: boolean): Promise<FolderJob> {
    const { plan, ...rest } = this.#settings;
    const settings = plan && hasPlan ? withPlan(this.#settings) : rest;
    const references = openReferences(settings, join(this.path, named.home));
    const files = references instanceof ReferenceFolder ? references : undefined;
    const origins: SettingOrigins = {
      ...(named.isPhaseNamed && { phase: "names" }),
      ...(named.layerUm && { layerUm: "names" }),
    };
    const recorded = { layerUm: named.layerUm, origins };
    const missing = [...named.missing, ...knownBed(settings, recorded).missing];
    if (references) missing.push(...(await this.#pairingQuestions(named, references, settings)));
    return {
      ...named,
      name: plan && hasPlan && named.key === "" ? plan.name : named.name,
      settings,
      recorded,
      missing,
      isBedOnly: references !== undefined,
      references,
      referenceName: (frame) => (files ? files.fileOf(frame, named.frames)?.file : references?.name),
      inputs: () =>
        named.frames.flatMap((frame) =>
          [join(this.path, frame.name), files?.fileOf(frame, named.frames)?.path ?? []].flat(),
        ),
      layout: (frames = named.frames) => this.#layoutOf(frames),
      read: ({ name }, bits) => readFrameFile(join(this.path, name), name, bits),
    };
  }

  /** A plan describes one job: the only one, or the one that has its name. */
  jobOfPlan(jobs: readonly NamedJob[]): NamedJob | undefined {
    const { plan } = this.#settings;
    return jobs.length === 1 ? jobs[0] : jobs.find(({ name }) => plan && isSameName(name, plan.name));
  }

  /** Asked if no job is known to be the plan's. */
  planQuestion(jobs: readonly NamedJob[]): MissingSetting {
    return missingSetting(
      "job",
      `which of ${few(
        jobs.map(({ name }) => name),
        10,
      )} the plan is for`,
    );
  }

  async #pairingQuestions(
    named: NamedJob,
    references: References,
    settings: FrameSettings,
  ): Promise<MissingSetting[]> {
    const images = references instanceof ReferenceFolder ? await references.list() : undefined;
    if (images?.length === 0 && this.#isFinished && settings.references)
      throw new InputError(
        "no-images",
        `${references.name} holds no references. Name the folder that they are in.`,
      );
    if (images && (images.length === 0 || !pairsByLayer(named.frames, images, references.name))) return [];
    const plan = { layerCount: references.layerCount, countsFrom0: countsFrom0(images ?? []) };
    return pairingQuestions(named, plan, settings, this.#isFinished);
  }

  async #layoutOf(frames: readonly NamedFrame[]): Promise<FrameLayout | InputError> {
    const headers: FrameHeader[] = [];
    for (const { name } of frames) {
      const header = await readFrameHeader(join(this.path, name)).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
      });
      if (header && headers.push(header) === FIRST_FRAMES) break;
    }
    if (headers.length > 0) return commonLayout(headers);
    const { fault } = await readFrameFile(join(this.path, frames[0].name), frames[0].name);
    return new InputError("bad-image", `No frame can be judged: ${fault}.`);
  }
}

/** A plan gives the layers' thickness and number, unless the user does. */
export function withPlan<Settings extends FrameSettings>(settings: Settings): Settings {
  const { plan, layerUm, layerCount } = settings;
  if (!plan) return settings;
  const origins: SettingOrigins = { ...settings.origins, ...(layerUm === undefined && { layerUm: "plan" }) };
  return {
    ...settings,
    layerUm: layerUm ?? plan.layerUm,
    layerCount: layerCount ?? plan.layerCount,
    origins,
  };
}

function isSameName(a: string, b: string): boolean {
  return a.normalize().toLowerCase() === b.normalize().toLowerCase();
}
