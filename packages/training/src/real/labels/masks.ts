import { basename } from "node:path";
import {
  decodeImage,
  isImageName,
  loadSharp,
  paintSpans,
  plural,
  type Size,
  splitSpans,
  toSpans,
} from "@bedtwin/scene";
import { LABEL_CLASSES } from "./classes.ts";
import { checkPairing, FrameIndex, isTestSplit, readLines, stepsOf } from "./files.ts";
import { badLabels, type ExportedFrame, type LabelFormat, type Mark } from "./format.ts";

const MASK_FOLDER = /^(masks?|labels?|annotations?|SegmentationClass|ground.?truth)$/i;
const MASK_ENDING = /[-_. ](mask|label)s?$/i;
/** Beside the class masks in CVAT's export. */
const NO_MASKS = /^(SegmentationObject|JPEGImages|images)$/i;
const SPLIT = /^(train|training|val|valid|validation|test|default)$/i;

/** A mask with more values than this has been smoothed, or is a photograph. */
const MOST_CLASSES = 64;

/** For each of our classes in turn. */
const COLOURS = [
  0x000000, 0xc0c0c0, 0x808080, 0xe69f00, 0x56b4e9, 0x009e73, 0xf0e442, 0x0072b2, 0xd55e00, 0xcc79a7,
  0x404040,
];

/** A mask of all classes, by value or colour; or of the one class that its name or its folder gives. */
interface MaskFile {
  file: string;
  name?: string;
}

export const masks: LabelFormat = {
  async read({ labels, images, isApart, stepsTo }, note) {
    const isIn = (path: string, folder: RegExp): boolean =>
      stepsTo(path)
        .slice(0, -1)
        .some((step) => folder.test(step));
    const files = labels.filter(
      (path) =>
        isImageName(basename(path)) &&
        (isIn(path, MASK_FOLDER) ||
          MASK_ENDING.test(stepsOf(path).at(-1)!) ||
          (isApart && !isIn(path, NO_MASKS))),
    );
    if (files.length === 0) return undefined;
    const isMask = new Set(files);
    const photos = images.filter((path) => !isMask.has(path) && !isIn(path, /^SegmentationObject$/));
    const frames = new FrameIndex(photos);
    const [byFrame, strays] = [new Map<string, MaskFile[]>(), [] as string[]];
    for (const file of files) {
      const { frame, name } = pair(stepsTo(file), frames);
      if (frame) byFrame.set(frame, [...(byFrame.get(frame) ?? []), { file, name }]);
      else strays.push(basename(file));
    }
    checkPairing(byFrame.size, strays, note);
    if (byFrame.size < photos.length)
      note(
        `Left out, for want of a mask: ${plural(photos.length - byFrame.size, "frame")}. A black mask says that one is sound.`,
      );
    const labelmap = labels.find((path) => /^label_?map\.txt$/i.test(basename(path)));
    const names = labelmap ? await readLabelmap(labelmap) : new Map<string, string>();
    const tested = new Set<string>();
    for (const list of labels.filter(
      (path) => isIn(path, /^ImageSets$/) && isTestSplit(stepsOf(basename(path))),
    ))
      for (const line of await readLines(list)) tested.add(basename(line));
    return [...byFrame].map(([path, own]) => ({
      path,
      isForTesting: tested.has(stepsOf(path).at(-1)!) || isTestSplit(stepsTo(own[0].file).slice(0, -1)),
      async marks(size) {
        const marks: Mark[] = [];
        for (const mask of own) marks.push(...(await marksOf(mask, names, size)));
        return marks;
      },
    }));
  },

  async write(frames) {
    const lines = LABEL_CLASSES.map((name, at) => `${name}:${channelsOf(COLOURS[at]).join(",")}::\n`);
    const files: Record<string, Uint8Array | string> = {
      "labelmap.txt": `# label:color_rgb:parts:actions\n${lines.join("")}`,
      "ImageSets/Segmentation/default.txt": frames.map(({ name }) => `${name}\n`).join(""),
    };
    for (const frame of frames) {
      files[`JPEGImages/${frame.name}.png`] = frame.png;
      files[`SegmentationClass/${frame.name}.png`] = await colourMask(frame);
    }
    return files;
  },
};

/** Takes words off the end of a mask's name until it is a frame's. They name its class, or else its folder may. */
function pair(steps: readonly string[], frames: FrameIndex): { frame?: string; name?: string } {
  const [folders, whole] = [steps.slice(0, -1), steps.at(-1)!.replace(MASK_ENDING, "")];
  const ends = [whole.length, ...[...whole.matchAll(/[-_. ]/g)].map(({ index }) => index).reverse()];
  for (const end of ends) {
    const frame = frames.find([...folders, whole.slice(0, end)]);
    if (!frame) continue;
    const folder = folders.at(-1) ?? "";
    const isClassFolder =
      !MASK_FOLDER.test(folder) && !SPLIT.test(folder) && !stepsOf(frame).includes(folder);
    const name = whole.slice(end + 1).replace(/(^|[-_. ])\d+$/, "") || (isClassFolder ? folder : "");
    return { frame, name: name || undefined };
  }
  return {};
}

/** CVAT's names, by colour as `R/G/B`, and for masks of one channel by line. */
async function readLabelmap(path: string): Promise<Map<string, string>> {
  const lines = [...(await readLines(path)).entries()].filter(
    ([, line]) => line !== "" && !line.startsWith("#"),
  );
  const classes = lines.map(([at, line]) => {
    const [, name, ...colour] = /^(.+?)\s*:\s*(\d+)\s*,\s*(\d+)\s*,\s*(\d+)\s*(?::|$)/.exec(line) ?? [];
    if (name) return { name, colour: colour.map(Number).join("/") };
    throw badLabels(`${path}:${at + 1} is not a class and its colour. Write it as streak:86,180,233::`);
  });
  return new Map(
    classes.flatMap(({ name, colour }, at) => [
      [colour, name],
      [`${at}`, name],
    ]),
  );
}

async function marksOf({ file, name }: MaskFile, names: Map<string, string>, frame: Size): Promise<Mark[]> {
  const { width, height, channels, samples, metadata } = await decodeImage(file);
  if (metadata.format === "jpeg")
    throw badLabels(`${file} is a JPEG, whose compression changes classes. Save masks as PNG.`);
  if (width !== frame.width || height !== frame.height) {
    const sizes = `${width}×${height} pixels, but its frame has ${frame.width}×${frame.height}`;
    throw badLabels(`${file} has ${sizes}. Save masks at their frames' size.`);
  }
  const [green, blue] = channels < 3 ? [0, 0] : [1, 2];
  const found = new Map<number, { id: number; name: string }>();
  const ids = new Uint8Array(width * height);
  for (let pixel = 0, at = 0; pixel < ids.length; pixel++, at += channels) {
    if (channels % 2 === 0 && samples[at + channels - 1] === 0) continue;
    const value = (samples[at] * 65_536 + samples[at + green]) * 65_536 + samples[at + blue];
    if (value === 0) continue;
    // A mask of one class may be in any colours: some tools cut the object out of the photograph.
    const key = name === undefined ? value : 1;
    if (!found.has(key)) {
      const colour = [samples[at], samples[at + green], samples[at + blue]];
      found.set(key, { id: found.size + 1, name: name ?? nameOf(colour, names) });
      if (found.size > MOST_CLASSES)
        throw badLabels(
          `${file} has over ${MOST_CLASSES} values, too many for classes. Save masks without smoothing.`,
        );
    }
    ids[pixel] = found.get(key)!.id;
  }
  const byId = splitSpans(toSpans(ids, width));
  return [...found.values()].map((each) => ({ name: each.name, spans: byId.get(each.id)! }));
}

/** Without a name in the list, a grey is called by its value and a colour by its three. */
function nameOf(colour: number[], names: Map<string, string>): string {
  const own = colour.every((value) => value === colour[0]) ? `${colour[0]}` : colour.join("/");
  return names.get(colour.join("/")) ?? names.get(own) ?? own;
}

function channelsOf(colour: number): number[] {
  return [colour >> 16, (colour >> 8) & 255, colour & 255];
}

async function colourMask({ size: { width, height }, objects }: ExportedFrame): Promise<Uint8Array> {
  const classes = new Uint8Array(width * height);
  for (const { label, spans } of objects) paintSpans(spans, classes, width, LABEL_CLASSES.indexOf(label));
  const palette = COLOURS.map(channelsOf);
  const data = new Uint8Array(3 * classes.length).map(
    (_, at) => palette[classes[Math.floor(at / 3)]][at % 3],
  );
  return (await loadSharp())(data, { raw: { width, height, channels: 3 } })
    .png()
    .toBuffer();
}
