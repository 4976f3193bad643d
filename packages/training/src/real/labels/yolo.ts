import { basename } from "node:path";
import { plural, readDocument, type Size } from "@bedtwin/scene";
import { stringify } from "yaml";
import { LABEL_CLASSES } from "./classes.ts";
import {
  checkPairing,
  FrameIndex,
  isTestSplit,
  type LabelFiles,
  readLines,
  readText,
  stepsOf,
} from "./files.ts";
import { badLabels, type LabelFormat, type Mark } from "./format.ts";
import { fillBox, fillPolygons, polygonsOf } from "./shapes.ts";

/** It has no class for the background. */
const NAMES = LABEL_CLASSES.slice(1);

const NAME_LIST = /^(classes\.txt|.*\.names)$/i;
const FRAME_LIST = /^(train|val|valid|validation|test|default)\.txt$/i;
const LABEL_FOLDER = /^(labels?|obj_.*_data)$/i;
const OBJECT_LINE = /^\s*\d+(\.0*)?([\s,;]+-?[\d.,e-]+){4,}\s*$/im;

/** Tools let a shape reach a little beyond its frame. */
const MOST_SHARE = 1.5;

export const yolo: LabelFormat = {
  async read(files, note) {
    const { labels, images, isApart, stepsTo } = files;
    const frames = new FrameIndex(images);
    const texts = labels.filter(
      (path) => /\.txt$/i.test(path) && !/^(labelmap|readme).*/i.test(basename(path)),
    );
    const lists = texts.filter((path) => FRAME_LIST.test(basename(path)));
    const candidates = texts.filter((path) => !lists.includes(path) && !NAME_LIST.test(basename(path)));
    const names = await namesIn(files);
    const isInLabels = (path: string): boolean =>
      stepsTo(path)
        .slice(0, -1)
        .some((step) => LABEL_FOLDER.test(step));
    let isYolo = names !== undefined && (candidates.length > 0 || lists.length > 0);
    // A machine may write notes of its own beside its frames.
    for (const path of candidates)
      isYolo ||=
        isInLabels(path) ||
        (OBJECT_LINE.test(await readText(path)) &&
          (isApart || /^\d+ 0\.\d+ 0\.\d+ /.test(await readText(path))));
    if (!isYolo) return undefined;

    const [labelOf, strays] = [new Map<string, string | undefined>(), [] as string[]];
    const forTesting = new Set<string>();
    // A frame with no object needs no file, but only one that is known to belong to the set counts as sound.
    for (const list of lists) {
      for (const line of (await readLines(list)).filter(Boolean)) {
        const frame = frames.find(stepsOf(line));
        if (frame) labelOf.set(frame, undefined);
        if (frame && isTestSplit(stepsOf(basename(list)))) forTesting.add(frame);
      }
    }
    if (!isApart && lists.length === 0)
      for (const frame of images.filter((path) => stepsTo(path).includes("images")))
        labelOf.set(frame, undefined);
    for (const path of candidates) {
      const frame = frames.find(stepsTo(path));
      if (frame) labelOf.set(frame, path);
      else strays.push(basename(path));
    }
    const bare = [...labelOf.values()].filter((path) => path === undefined).length;
    checkPairing(candidates.length > 0 ? labelOf.size - bare : bare, strays, note);
    if (bare > 0) note(`Taken as sound, for want of a label file: ${plural(bare, "frame")}.`);
    const listed = images.filter((path) => labelOf.has(path));
    if (listed.length < images.length)
      note(
        `Left out, for want of a label file: ${plural(images.length - listed.length, "frame")}. An empty file says that one is sound.`,
      );
    return listed.map((path) => {
      const file = labelOf.get(path);
      return {
        path,
        isForTesting: forTesting.has(path) || isTestSplit(stepsTo(file ?? path).slice(0, -1)),
        marks: async (size) =>
          (file ? await readLines(file) : []).flatMap((line, at) =>
            line === "" || line.startsWith("#") ? [] : markOf(line, `${file}:${at + 1}`, names, size),
          ),
      };
    });
  },

  async write(frames) {
    const files = frames.flatMap(({ name: frame, size: { width, height }, png, objects }) => {
      const lines = objects.flatMap(({ label, spans }) =>
        polygonsOf(spans).map(
          (ring) =>
            `${NAMES.indexOf(label)} ${ring.map((px, at) => (px / (at % 2 ? height : width)).toFixed(6)).join(" ")}\n`,
        ),
      );
      return [
        [`images/train/${frame}.png`, png],
        [`labels/train/${frame}.txt`, lines.join("")],
      ];
    });
    return {
      "data.yaml": stringify({ path: ".", train: "train.txt", names: new Map(NAMES.entries()) }),
      "train.txt": frames.map((frame) => `images/train/${frame.name}.png\n`).join(""),
      ...Object.fromEntries(files),
    };
  },
};

/** By class number. Undefined if no file gives them. */
async function namesIn({ labels }: LabelFiles): Promise<Map<string, string> | undefined> {
  for (const path of labels) {
    if (NAME_LIST.test(basename(path)))
      return new Map(Object.entries((await readLines(path)).filter(Boolean)));
    if (/\.ya?ml$/i.test(path) && /(^|[\s{"'])names["']?\s*:/.test(await readText(path)))
      return readDocument(path, (data) => {
        const { names } = data as { names?: unknown };
        if (!names || typeof names !== "object")
          throw badLabels(`${path} has no list of names. Write them as names: [scratch, lump].`);
        return new Map(Object.entries(names).map(([kind, name]) => [kind, String(name)]));
      });
  }
  return undefined;
}

/** A class and then a box's centre and size, which a track's id may follow; or a class and a polygon. */
function markOf(line: string, where: string, names: Map<string, string> | undefined, size: Size): Mark {
  const words = line.split(/\s+/);
  const [kind, ...numbers] = words.map(Number);
  const odd = words.find((word) => !Number.isFinite(Number(word)));
  if (odd)
    throw badLabels(
      `${where}: "${odd.slice(0, 40)}" is no number. Put spaces between numbers, and write them as 0.25.`,
    );
  const isBox = numbers.length === 4 || numbers.length === 5;
  if (!Number.isInteger(kind) || kind < 0 || (!isBox && (numbers.length < 6 || numbers.length % 2 === 1)))
    throw badLabels(
      `${where} is neither a box nor a polygon. Write a class's number, and then 4 numbers or pairs of x and y.`,
    );
  const shares = isBox ? numbers.slice(0, 4) : numbers;
  if (shares.some((share) => Math.abs(share) > MOST_SHARE))
    throw badLabels(`${where} seems to be in pixels. YOLO gives places as shares of the frame, from 0 to 1.`);
  const className = names ? names.get(String(kind)) : String(kind);
  if (className === undefined)
    throw badLabels(`${where} has class ${kind}, which the list of names lacks. Add it there.`);
  const px = shares.map((share, at) => share * (at % 2 ? size.height : size.width));
  const spans = isBox
    ? fillBox([px[0] - px[2] / 2, px[1] - px[3] / 2, px[2], px[3]], size)
    : fillPolygons([px], size);
  return { name: className, spans, isBox };
}
