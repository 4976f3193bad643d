import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type PairedFrame, pairFrames, referencesIn } from "@bedtwin/monitor";
import {
  describeLayerGaps,
  few,
  type GreyImage,
  InputError,
  readGreyImage,
  readReferenceLayer,
  type ReferenceImage,
  type Size,
} from "@bedtwin/scene";
import { thinOut } from "./measure/statistics.ts";

/** The frames that are read hold about this many pixels. */
const BUDGET_PX = 56_000_000;
const MOST_FRAMES = 24;

export interface SampledFrame {
  file: string;
  image: GreyImage;
  reference?: ReferenceImage;
}

export interface FrameSample {
  /** How many frames there were to choose from. */
  found: number;
  /** All of one size, in layer order. Either all have a reference, or none. */
  frames: SampledFrame[];
  notes: string[];
}

/** Reads frames from all through a folder. Those that cannot be used are named, and their neighbours stand in. */
export async function sampleFrames(
  source: string,
  referenceSource: string | undefined,
  mostFrames = MOST_FRAMES,
): Promise<FrameSample> {
  const folder = existsSync(join(source, "frames")) ? join(source, "frames") : source;
  const { listed, references, notes } = await list(folder, referenceSource);
  const paired = listed.filter(({ reference }) => reference || !references);
  const loaded = new Map<PairedFrame, SampledFrame | InputError>();
  const load = async (frame: PairedFrame): Promise<SampledFrame | undefined> => {
    if (!loaded.has(frame)) loaded.set(frame, await read(frame));
    const result = loaded.get(frame);
    return result instanceof InputError ? undefined : result;
  };
  const choose = async (count: number, size?: string): Promise<SampledFrame[]> => {
    const chosen: SampledFrame[] = [];
    const starts = thinOut([...paired.keys()], count);
    for (const [index, start] of starts.entries()) {
      for (const candidate of paired.slice(start, starts[index + 1])) {
        const frame = await load(candidate);
        if (!frame || (size && sizeOf(frame.image) !== size)) continue;
        chosen.push(frame);
        break;
      }
    }
    return chosen;
  };

  let probes = await choose(3);
  if (probes.length === 0) probes = await choose(paired.length);
  if (probes.length === 0) throw loaded.get(paired[0]);
  const alike = ({ image }: SampledFrame): number =>
    probes.filter((other) => sizeOf(other.image) === sizeOf(image)).length;
  const [{ image: usual }] = probes.toSorted((a, b) => alike(b) - alike(a));
  const count = Math.max(2, Math.min(mostFrames, Math.floor(BUDGET_PX / (usual.width * usual.height))));
  const chosen = await choose(count, sizeOf(usual));
  const frames = chosen.length > 0 ? chosen : probes.filter(({ image }) => sizeOf(image) === sizeOf(usual));

  for (const [{ file }, result] of loaded) {
    if (result instanceof InputError) notes.push(`Skipped ${file}: ${result.message}.`);
    else if (sizeOf(result.image) !== sizeOf(usual))
      notes.push(
        `Skipped ${file}: it is ${sizeOf(result.image)} pixels, and most frames are ${sizeOf(usual)}.`,
      );
  }
  return { found: listed.length, frames, notes };
}

async function list(
  folder: string,
  given: string | undefined,
): Promise<{ listed: PairedFrame[]; references?: string; notes: string[] }> {
  const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  const home = isFolder ? folder : dirname(folder);
  const nearby = [referencesIn(home), referencesIn(join(home, ".."))];
  const references = given ?? nearby.find((path) => path && resolve(path) !== resolve(home));
  const plain = await pairFrames(folder, undefined);
  const notes = isFolder ? describeStrays(folder, plain.frames) : [];
  try {
    const { frames, notes: more } = references ? await pairFrames(folder, references) : plain;
    // A fit needs no unbroken run of layers.
    const gaps = describeLayerGaps(frames);
    return { listed: frames, references, notes: [...notes, ...more.filter((note) => !gaps.includes(note))] };
  } catch (error) {
    if (given !== undefined || !(error instanceof InputError)) throw error;
    return {
      listed: plain.frames,
      notes: [...notes, `The references nearby were not used: ${error.message}`],
    };
  }
}

function describeStrays(folder: string, frames: readonly PairedFrame[]): string[] {
  const known = new Set(frames.map(({ file }) => file));
  const strays = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && !entry.name.startsWith(".") && !known.has(entry.name))
    .map(({ name }) => name);
  return strays.length > 0 ? [`Skipped what is not a frame: ${few(strays, 10)}.`] : [];
}

async function read({ file, path, reference }: PairedFrame): Promise<SampledFrame | InputError> {
  try {
    const image = await readGreyImage(path);
    return { file, image, reference: reference && (await readReferenceLayer(reference.path)) };
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

function sizeOf({ width, height }: Size): string {
  return `${width}×${height}`;
}
