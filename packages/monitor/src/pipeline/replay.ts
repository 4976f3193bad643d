import { readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  compareMoments,
  few,
  InputError,
  MAX_PART_ID,
  readGreyImage,
  type RecordedFrame,
  type Recording,
  type ReferenceImage,
  type Size,
  type Spans,
  unreadableFolder,
  valuesIn,
} from "@bedtwin/scene";
import { newJob } from "./recorded-job.ts";
import { folderSource, listImages } from "../sources/folder/listing.ts";
import { type NamedFrame, type NamedJob, Naming } from "../sources/folder/naming.ts";
import { openReferences } from "../sources/folder/references.ts";
import { bedOf, type FolderSettings } from "../sources/folder/settings.ts";

interface FindOptions extends FolderSettings {
  onNote?(note: string): void;
}

/** The builds in a folder, by name, each with a function that reads it. Names mean what they do to `watchFolder`. */
export function findRecordings(
  path: string,
  options: FindOptions = {},
): Record<string, () => Promise<Recording>> {
  const folder = folderSource(path);
  let stamps: Map<string, string>;
  try {
    stamps = listImages(folder, options.references ? [folderSource(options.references)] : []);
  } catch (error) {
    throw error instanceof InputError ? error : unreadableFolder(path, error as NodeJS.ErrnoException);
  }
  const jobs = new Naming(folder, options).jobs(stamps.keys(), new Map());
  if (jobs.length === 0)
    throw new InputError(
      "no-images",
      `${path} holds no numbered PNG, JPEG or TIFF frames. Name the folder that they are in.`,
    );
  const strays = [...stamps.keys()].filter((name) => !jobs.some(({ byName }) => byName.has(name)));
  if (strays.length > 0) options.onNote?.(`Left out ${few(strays, 3)}: not named like the frames.`);
  return Object.fromEntries(
    jobs.map((job) => [job.key || job.name, () => readRecording(folder, job, stamps, options)]),
  );
}

async function readRecording(
  folder: string,
  named: NamedJob,
  stamps: Map<string, string>,
  options: FindOptions,
): Promise<Recording> {
  const { onNote } = options;
  const frames = named.frames.filter((frame, at, all) => {
    const isSecond = at > 0 && compareMoments(all[at - 1], frame) === 0 && all[at - 1].lamp === frame.lamp;
    if (isSecond) onNote?.(`${frame.name} is a second frame of layer ${frame.layer}, and is left out.`);
    return !isSecond;
  });
  if (named.unphased)
    onNote?.(
      `Names such as ${named.unphased} do not tell the phase, so the frames are served as after exposure. --phase changes that.`,
    );

  const source = openReferences(options, join(folder, named.home));
  const images = new Map<number, ReferenceImage>();
  for (const frame of source ? frames : []) {
    const image = images.get(frame.layer) ?? (await source!.of(frame, frames));
    if (image instanceof InputError) throw image;
    if (!image) {
      // An empty one would tell a monitor that all of that layer's metal is misplaced.
      onNote?.(
        `${source!.path} has no reference for ${frame.name}, so the job is served without references.`,
      );
      images.clear();
      break;
    }
    images.set(frame.layer, image);
  }
  const [sample] = images.values();
  const size = await sizeOf(folder, frames);
  const job = newJob("", named, options, size, sample);
  for (const note of bedOf(options).notes) onNote?.(note);
  const references = new Map([...images].map(([layer, image]) => [layer, source!.onGrid(image, job.grid)]));
  return {
    ...job,
    parts: partsIn(references.values()),
    references,
    frames: frames.map(({ name, ...moment }): RecordedFrame => ({
      ...moment,
      bytes: Number.parseInt(stamps.get(name)!),
      read: async () => ({
        format: /\.png$/i.test(name) ? "png" : /\.tiff?$/i.test(name) ? "tiff" : "jpeg",
        ...size,
        // A file that has gone is served as a camera's failed frame would be.
        data: await readFile(join(folder, name)).catch(() => new Uint8Array()),
      }),
    })),
  };
}

/** That of the first frame that can be read. */
async function sizeOf(folder: string, frames: NamedFrame[]): Promise<Size> {
  let fault: unknown;
  for (const { name } of frames) {
    const image = await readGreyImage(join(folder, name)).catch((error: unknown) => void (fault ??= error));
    if (image) return { width: image.width, height: image.height };
  }
  throw fault;
}

function partsIn(references: Iterable<Spans>): Recording["parts"] {
  const ids = new Set<number>();
  for (const spans of references) for (const value of valuesIn(spans)) ids.add(value & MAX_PART_ID);
  return [...ids].sort((a, b) => a - b).map((id) => ({ id, name: `Part ${id}` }));
}
