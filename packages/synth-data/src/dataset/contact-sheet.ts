import {
  dilateSpans,
  loadSharp,
  mapSpans,
  resampleReference,
  splitSpans,
  subtractSpans,
} from "@bedtwin/scene";
import { forEachRun } from "../bed/masks.ts";
import { CLASSES, IGNORE, type ObjectClass } from "./sample.ts";
import type { DatasetSample } from "./generate-samples.ts";

export const SHEET = { columns: 4, rows: 4 };

const TILE_PX = 480;
const GAP_PX = 6;
const LINE_PX = 24;

const COLOURS: Record<ObjectClass | "ignored", string> = {
  part: "#00d95a",
  support: "#00e5ff",
  "super-elevation": "#ff2020",
  streak: "#ffe600",
  hopping: "#ff40ff",
  "short-feed": "#3d7bff",
  debris: "#ff8c00",
  spatter: "#a66bff",
  anomaly: "#ffb3c7",
  ignored: "#ffffff",
};

/** One picture of the sheet, as JSON. */
export interface ContactSheetTile {
  caption: string;
  /** The classes that are visible in it. */
  shows: ObjectClass[];
  jpegBase64: string;
}

/** The sample made small, with an outline just outside each class, where it hides nothing of it. */
export async function tileOf({
  image,
  masks,
  objects,
  name,
  split,
  view,
}: DatasetSample): Promise<ContactSheetTile> {
  const sharp = await loadSharp();
  const raw = { width: image.width, height: image.height, channels: 1 } as const;
  const { data, info } = await sharp(image.data, { raw })
    .resize(TILE_PX, TILE_PX, { fit: "inside" })
    .toColourspace("srgb")
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  for (const [id, spans] of splitSpans(masks.classes)) {
    // Grown first, or a thin line could fall between the pixels of the smaller picture.
    const grown = dilateSpans(spans, { ...raw, mmPerPx: 1 }, Math.floor(image.width / width));
    const inside = resampleReference({ ...raw, spans: mapSpans(grown, () => 1) }, width, height);
    const ring = subtractSpans(dilateSpans(inside, { width, height, mmPerPx: 1 }, 1), inside);
    const colour = Buffer.from(
      COLOURS[id === IGNORE ? "ignored" : (CLASSES[id] as ObjectClass)].slice(1),
      "hex",
    );
    forEachRun(ring, width, (first, end) => data.fill(colour, 3 * first, 3 * end));
  }
  const jpeg = await sharp(data, { raw: { width, height, channels: 3 } })
    .jpeg({ quality: 92, chromaSubsampling: "4:4:4", optimiseCoding: false })
    .toBuffer();
  const shows = [...new Set(objects.flatMap((object) => (object.visible ? object.class : [])))];
  return { caption: `${name}, ${view}, ${split}`, shows, jpegBase64: jpeg.toString("base64") };
}

/** The tiles under a legend, as a JPEG. */
export async function contactSheet(tiles: readonly ContactSheetTile[]): Promise<Uint8Array> {
  const sharp = await loadSharp();
  const placeOf = (at: number): { left: number; top: number } => ({
    left: GAP_PX + (at % SHEET.columns) * (TILE_PX + GAP_PX),
    top: 2 * LINE_PX + GAP_PX + Math.floor(at / SHEET.columns) * (TILE_PX + LINE_PX),
  });
  const legend = Object.entries(COLOURS).map(
    ([name, colour]) => `<tspan dx="24" fill="${colour}">■ ${name}</tspan>`,
  );
  const captions = tiles.map(
    ({ caption }, at) => `<text x="${placeOf(at).left}" y="${placeOf(at).top - 6}">${caption}</text>`,
  );
  const size = `width="${GAP_PX + SHEET.columns * (TILE_PX + GAP_PX)}" height="${placeOf(tiles.length - 1).top + TILE_PX + GAP_PX}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="15" fill="#ccc">
    <rect ${size} fill="#181818"/>
    <text x="${GAP_PX}" y="${LINE_PX - 2}" font-size="18">Synthetic frames${legend.join("")}</text>${captions.join("")}
  </svg>`;
  return sharp(Buffer.from(svg))
    .composite(
      tiles.map(({ jpegBase64 }, at) => ({ input: Buffer.from(jpegBase64, "base64"), ...placeOf(at) })),
    )
    .jpeg({ quality: 88, chromaSubsampling: "4:4:4", optimiseCoding: false })
    .toBuffer();
}
