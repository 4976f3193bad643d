import {
  combineSpans,
  connectedRegions,
  shiftSpans,
  type Size,
  SpanReader,
  type Spans,
  splitSpans,
} from "@bedtwin/scene";
import type { Split } from "../recipe-schema.ts";
import { CLASSES } from "../sample.ts";
import { type Format, type SampleRecord, splitsOf, writePieces } from "./format.ts";
import { polygonOf } from "./polygon.ts";

const HEADER = {
  info: { description: "Synthetic powder-bed frames, labelled by the bedtwin simulation that drew them" },
  licenses: [],
  categories: CLASSES.map((name, id) => ({ id, name, supercategory: id > 2 ? "defect" : "metal" })).slice(1),
};

/** A mask as COCO has it. Null leaves its object out. */
type CocoMask = { size: number[]; counts: string } | number[][] | null;

/** A defect that is too faint to see is a crowd, which scoring ignores. */
export const coco = cocoFormat("instances", "run-length masks", (mask, _, sample) => ({
  size: [sample.height, sample.width],
  counts: encodeRle(mask, sample),
}));

/** For converters that take no run lengths. A crowd must have them, so faint defects are left out. */
export const cocoPolygons = cocoFormat("polygons", "polygons", (mask, visible) =>
  visible
    ? connectedRegions(mask).map((region) => polygonOf(region).map((px) => Number(px.toFixed(1))))
    : null,
);

function cocoFormat(
  name: string,
  holds: string,
  encode: (mask: Spans, visible: boolean, size: Size) => CocoMask,
): Format<CocoMask[]> {
  return {
    layout: {
      [`annotations/${name}_SPLIT.json`]: `COCO boxes and ${holds}. Its file names count from this folder`,
    },
    packed: false,
    bytes: (pixels) => 20 * Math.sqrt(pixels),
    open: () => ({
      async add(sample) {
        const instances = splitSpans(sample.masks.instances);
        return sample.objects.map(({ id, visible }) => encode(instances.get(id)!, visible, sample));
      },
    }),
    async merge(entries, out) {
      for (const split of splitsOf(entries))
        await writePieces(out, `annotations/${name}_${split}.json`, fileOf(split, entries));
    },
  };
}

/** An image's id is its line in `samples.jsonl`, so that no two splits share one. */
function* fileOf(split: Split, entries: Iterable<[SampleRecord, CocoMask[]]>): Generator<string> {
  function* listOf(
    itemsOf: (id: number, record: SampleRecord, masks: CocoMask[]) => object[],
  ): Generator<string> {
    let [id, separator] = [0, "\n"];
    for (const [record, masks] of entries) {
      id++;
      for (const item of record.split === split ? itemsOf(id, record, masks) : []) {
        yield separator + JSON.stringify(item);
        separator = ",\n";
      }
    }
  }
  yield `${JSON.stringify(HEADER).slice(0, -1)},\n"images":[`;
  yield* listOf((id, { file, width, height, build, seed, layer, phase }) => [
    { id, file_name: file, width, height, build, seed, layer, phase },
  ]);
  yield `],\n"annotations":[`;
  let annotations = 0;
  yield* listOf((image, { objects }, masks) =>
    objects.flatMap(({ class: name, visible, box, areaPx, part, cause, sizeMm }, at) =>
      masks[at] === null
        ? []
        : {
            id: ++annotations,
            image_id: image,
            category_id: CLASSES.indexOf(name),
            iscrowd: visible ? 0 : 1,
            bbox: box,
            area: areaPx,
            attributes: { visible, part, cause, sizeMm },
            segmentation: masks[at],
          },
    ),
  );
  yield "]}\n";
}

/** COCO's compressed run lengths, which go down the columns and start with a run of 0, even if that is empty. */
export function encodeRle(mask: Spans, { width, height }: Size): string {
  const lowered = shiftSpans(mask, { width, height: height + 1, mmPerPx: 1 }, 0, 1);
  const edges = combineSpans(mask, lowered, (here, above) => +(!here !== !above));
  const places: number[] = [];
  for (const run = new SpanReader(edges); run.next();) {
    for (let column = run.start; column < run.end; column++) places.push(column * height + run.row);
  }
  // A run that goes on from the foot of one column to the head of the next has both edges in one place.
  const changes = Int32Array.from(places)
    .sort()
    .filter((place, at, all) => place !== all[at - 1] && place !== all[at + 1] && place < width * height);
  const counts = [...changes, width * height].map((place, at) => place - (changes[at - 1] ?? 0));
  return counts.map((count, at) => signedDigits(at > 2 ? count - counts[at - 2] : count)).join("");
}

/** Five bits to a character, the lowest first. A sixth says that more follow. */
function signedDigits(value: number): string {
  const [digit, rest] = [value & 31, value >> 5];
  const isLast = rest === (digit & 16 ? -1 : 0);
  return isLast ? String.fromCharCode(48 + digit) : String.fromCharCode(48 + 32 + digit) + signedDigits(rest);
}
