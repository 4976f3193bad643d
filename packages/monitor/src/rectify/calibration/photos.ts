import { readdir } from "node:fs/promises";
import { join } from "node:path";
import {
  type GreyImage,
  InputError,
  readGreyImage,
  type Size,
  sortNaturally,
  unreadableFolder,
} from "@bedtwin/scene";
import { classifyPhoto, type PhotoContent } from "./classify-photo.ts";
import { distance } from "./geometry.ts";
import type { Dot } from "./dot-grid.ts";
import type { Holes, PlateSpec } from "./plate.ts";

const MOST_PHOTOS = 200;

/** Photos are read when needed and then let go, since twenty can fill the memory. */
export interface CalibrationPhoto {
  file: string;
  read(): Promise<GreyImage>;
}

export interface Skipped {
  file: string;
  reason: string;
}

export interface SortedPhotos {
  /** That of most usable photos. Undefined if none can be read. */
  size: Size | undefined;
  boards: (CalibrationPhoto & { dots: Dot[] })[];
  plates: (CalibrationPhoto & { holes: Holes })[];
  /** Skipped, but from the same camera. */
  others: CalibrationPhoto[];
  skipped: Skipped[];
}

/** The images in a folder and in the folders directly within it, apart from check pictures. */
export async function listPhotos(folder: string): Promise<CalibrationPhoto[]> {
  const filesIn = async (within: string): Promise<string[]> => {
    const path = join(folder, within);
    const entries = await readdir(path, { withFileTypes: true }).catch((cause: NodeJS.ErrnoException) => {
      throw unreadableFolder(path, cause, "calibration photos");
    });
    const shown = entries.filter(({ name }) => !/^[.~]/.test(name));
    const lists = shown.map((entry) =>
      entry.isDirectory() && !within ? filesIn(entry.name) : [join(within, entry.name)],
    );
    return (await Promise.all(lists)).flat();
  };
  const files = (await filesIn("")).filter((file) =>
    /(?<!\.check)\.(png|jpe?g|tiff?|bmp|webp|heic|gif)$/i.test(file),
  );
  if (files.length === 0) throw new InputError("no-photos", `${folder} holds no PNG, JPEG or TIFF photos.`);
  if (files.length > MOST_PHOTOS) {
    throw new InputError(
      "too-large",
      `${folder} holds ${files.length} photos, over the limit of ${MOST_PHOTOS}. About 20 are enough.`,
    );
  }
  return sortNaturally(files).map((file) => ({ file, read: () => readGreyImage(join(folder, file)) }));
}

/** Sorts photos by what they show, and says why each of the rest is of no use. */
export async function sortPhotos(
  photos: readonly CalibrationPhoto[],
  plate: PlateSpec,
  onPhoto?: (file: string) => void,
): Promise<SortedPhotos> {
  const skipped: Skipped[] = [];
  const seen: { photo: CalibrationPhoto; size: Size; sighting: PhotoContent }[] = [];
  let next: Promise<GreyImage> | undefined;
  for (const [at, photo] of photos.entries()) {
    onPhoto?.(photo.file);
    const reading = next ?? photo.read();
    // The next is decoded on another core while this one is searched. Its failure is thrown in its own turn.
    next = photos[at + 1]?.read();
    next?.catch(() => {});
    try {
      const image = await reading;
      seen.push({
        photo,
        size: { width: image.width, height: image.height },
        sighting: classifyPhoto(image, plate),
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      skipped.push({
        file: photo.file,
        reason: error.message.replace(/^.*? (?=cannot be read|has \d)/, "it "),
      });
    }
  }
  const nameOf = ({ width, height }: Size): string => `${width}×${height}`;
  const votesFor = (size: Size): number =>
    seen.filter((each) => each.sighting.kind !== "nothing" && nameOf(each.size) === nameOf(size)).length;
  const [size] = seen.map((each) => each.size).sort((a, b) => votesFor(b) - votesFor(a));
  const sorted: SortedPhotos = { size, boards: [], plates: [], others: [], skipped };
  for (const { photo, size: own, sighting } of seen) {
    const skip = (reason: string): unknown => skipped.push({ file: photo.file, reason });
    if (nameOf(own) !== nameOf(size))
      skip(`it has ${nameOf(own)} pixels, and the usable photos have ${nameOf(size)}`);
    else if (sighting.kind === "plate") sorted.plates.push({ ...photo, holes: sighting.holes });
    else if (sighting.kind === "nothing") {
      sorted.others.push(photo);
      skip(sighting.reason);
    } else {
      const twin = sorted.boards.find(({ dots }) => isSamePose(dots, sighting.dots));
      if (twin) skip(`the board has not moved since ${twin.file}`);
      else sorted.boards.push({ ...photo, dots: sighting.dots });
    }
  }
  return sorted;
}

/** A second photo of one pose would make the fit look surer than it is. */
function isSamePose(a: Dot[], b: Dot[]): boolean {
  const kept = a.filter(({ disc }) => b.some((dot) => distance(dot.disc.centre, disc.centre) < 2));
  return 2 * kept.length > a.length;
}
