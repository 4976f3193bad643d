import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { InputError } from "../errors.ts";
import { MAX_SIDE_PX } from "../image-limits.ts";
import { wholeFrame } from "../machine/calibration.ts";
import type { Machine } from "../machine/machine.ts";
import type { GreyImage } from "../vocabulary.ts";
import { readGreyImage } from "./grey.ts";
import { listLayerImages } from "./layer-folder.ts";

/** Of a larger folder, evenly spaced frames are read. */
const MOST_FRAMES = 64;
const MOST_BYTES = 200_000_000;

/** How far the shape of a frame may be from the bed's, for the frame to count as a picture of the bed. */
const SHAPE_TOLERANCE = 0.03;

const SIDES_PX = [16, MAX_SIDE_PX];

export interface Backgrounds {
  frames: GreyImage[];
  /** The machine whose camera takes frames of their size. */
  machine: Machine;
  notes: string[];
}

/** Reads real frames of clean powder, from a folder or one file, for a machine's parts and faults to be drawn into. */
export async function readBackgrounds(source: string, machine: Machine): Promise<Backgrounds> {
  const isFile = (await stat(source)).isFile();
  const paths = isFile ? [source] : (await listLayerImages(source)).map(({ path }) => path);
  if (paths.length === 0)
    throw refusal(source, "holds no PNG, JPEG or TIFF images; name the folder they are in");

  const first = await readGreyImage(paths[0]);
  const fitted = fitCamera(machine, first, source);
  const count = Math.min(paths.length, MOST_FRAMES, Math.floor(MOST_BYTES / first.data.length));
  const frames = [first];
  while (frames.length < count) {
    const path = paths[Math.floor((frames.length * paths.length) / count)];
    const frame = await readGreyImage(path);
    if (sizeOf(frame) !== sizeOf(first)) {
      const sizes = `${basename(paths[0])} is ${sizeOf(first)} and ${basename(path)} is ${sizeOf(frame)}`;
      throw refusal(source, `mixes sizes: ${sizes}; keep the frames of one camera in it`);
    }
    frames.push(frame);
  }
  const notes = [];
  if (count < paths.length)
    notes.push(`The background uses ${count} evenly spaced frames of ${paths.length}.`);
  if (fitted !== machine) {
    notes.push(
      `The background is ${sizeOf(first)}, unlike the camera of ${machine.name}, so it is taken to show ` +
        "exactly the bed, from above. If it does not, give the machine a camera of that size.",
    );
  }
  return { frames, machine: fitted, notes };
}

/** Resampling a frame would smooth its grain, so the camera's size is changed to match the frames instead. */
function fitCamera(machine: Machine, frame: GreyImage, source: string): Machine {
  const { width, height } = frame;
  const { camera, bedMm } = machine;
  if (width === camera.widthPx && height === camera.heightPx) return machine;
  if (Math.min(width, height) < SIDES_PX[0] || Math.max(width, height) > SIDES_PX[1]) {
    throw refusal(source, `is ${sizeOf(frame)}; each side must have ${SIDES_PX.join(" to ")} pixels`);
  }
  if (Math.abs(Math.log((width * bedMm[1]) / (height * bedMm[0]))) > SHAPE_TOLERANCE) {
    throw refusal(
      source,
      `is ${sizeOf(frame)}, which is neither the size of the camera of ${machine.name} ` +
        `(${camera.widthPx}×${camera.heightPx}) nor the shape of its bed; give the machine a \`camera\` ` +
        "with this size and the bed's corners in it, or crop the frames to the bed",
    );
  }
  return { ...machine, camera: wholeFrame(frame) };
}

function sizeOf({ width, height }: GreyImage): string {
  return `${width}×${height}`;
}

function refusal(source: string, problem: string): InputError {
  return new InputError("bad-background", `The background ${source} ${problem}`);
}
