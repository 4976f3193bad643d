import {
  clamp,
  dilateSpans,
  type GreyImage,
  type Grid,
  loadSharp,
  measureSpans,
  type Moment,
  number,
  paintSpans,
  type Spans,
} from "@bedtwin/scene";
import type { Region } from "sharp";
import { dataUrl, html, type Markup } from "./markup.ts";
import { PHASE_NAMES } from "./words.ts";

const PICTURE_PX = 400;
const LEAST_SIDE_MM = 30;

/** Powder is nearly flat, and a streak only a few greys darker, so contrast is raised by up to this. */
const MOST_GAIN = 3;

/** Both colours of outline stand out against this, in grey print too. */
const POWDER_GREY = 135;

const MARKED = [255, 200, 40, 255];
const PLANNED = [0, 60, 150, 255];

export interface BedFigure {
  /** No two in a page may have the same. */
  id: number;
  label: string;
  moment: Moment;
  /** Rectified onto the grid. */
  bed: GreyImage;
  grid: Grid;
  /** What the picture is about; with none, it shows the whole bed. */
  marked: Spans;
  reference: Spans;
  /** Leave the contrast as it is. */
  isPlain?: boolean;
}

/** A piece of the bed twice: plain, and with the marked pixels and the planned sections outlined. */
export async function bedFigure({
  id,
  label,
  moment,
  bed,
  grid,
  marked,
  reference,
  isPlain,
}: BedFigure): Promise<Markup> {
  const crop = cropRound(marked, grid);
  const { photo, gain } = await photograph(bed, crop, isPlain ? 1 : MOST_GAIN);
  // The line keeps clear of the defect, so that a thin one stays in sight.
  const outlined = dilateSpans(marked, grid, Math.ceil(crop.width / 100));
  const marks = await drawOutlines(
    [
      [reference, PLANNED],
      [outlined, MARKED],
    ],
    grid,
    crop,
  );
  const [left, back] = [crop.left * grid.mmPerPx, (grid.height - crop.top) * grid.mmPerPx];
  const [widthMm, depthMm] = [crop.width * grid.mmPerPx, crop.height * grid.mmPerPx];
  const [width, height] = sizeOf(crop);
  return html`<figure>
    <svg viewBox="0 0 ${2 * width + 8} ${height}" role="img" aria-label="${label} in layer ${moment.layer}">
      <image id="frame-${id}" width="${width}" height="${height}" href="${photo}" />
      <use href="#frame-${id}" x="${width + 8}" />
      <image x="${width + 8}" width="${width}" height="${height}" href="${marks}" />
    </svg>
    <figcaption>
      Layer ${moment.layer} ${PHASE_NAMES[moment.phase]}; x ${number(left)}–${number(left + widthMm)} mm, y
      ${number(back - depthMm)}–${number(back)} mm${gain > 1 ? `; contrast ×${number(gain, 1)}` : ""}
    </figcaption>
  </figure>`;
}

/** A square with room round what is marked, or the whole bed. */
function cropRound(marked: Spans, grid: Grid): Region {
  if (marked.length === 0) return { left: 0, top: 0, width: grid.width, height: grid.height };
  const [[x0, y0], [x1, y1]] = measureSpans(marked, grid).box;
  const [shortMm, longMm] = [x1 - x0, y1 - y0].sort((a, b) => a - b);
  // A streak runs across the bed, and would vanish in a picture of its whole length.
  const shownMm = Math.min(1.5 * longMm, Math.max(3 * LEAST_SIDE_MM, 6 * shortMm));
  const sidePx = Math.round(Math.max(LEAST_SIDE_MM, shownMm) / grid.mmPerPx);
  const [width, height] = [Math.min(sidePx, grid.width), Math.min(sidePx, grid.height)];
  const start = (middlePx: number, side: number, whole: number): number =>
    Math.round(clamp(middlePx - side / 2, 0, whole - side));
  const left = start((x0 + x1) / 2 / grid.mmPerPx, width, grid.width);
  return { left, top: start(grid.height - (y0 + y1) / 2 / grid.mmPerPx, height, grid.height), width, height };
}

function sizeOf({ width, height }: Region): [width: number, height: number] {
  const scale = PICTURE_PX / Math.max(width, height);
  return [Math.ceil(width * scale), Math.ceil(height * scale)];
}

async function photograph(
  { width, height, data }: GreyImage,
  crop: Region,
  mostGain: number,
): Promise<{ photo: string; gain: number }> {
  const sharp = await loadSharp();
  const size = sizeOf(crop);
  const greys = await sharp(data, { raw: { width, height, channels: 1 } })
    .extract(crop)
    .resize(...size, { fit: "fill" })
    .toColourspace("b-w")
    .raw()
    .toBuffer();
  const sorted = Uint8Array.from(greys).sort();
  const [dark, powder, light] = [0.002, 0.5, 0.998].map((share) => sorted[Math.floor(share * sorted.length)]);
  const room = Math.min(POWDER_GREY / (powder - dark), (255 - POWDER_GREY) / (light - powder));
  const gain = clamp(Math.floor(10 * room) / 10, 1, mostGain);
  const jpeg = await sharp(greys, { raw: { width: size[0], height: size[1], channels: 1 } })
    .linear(gain, gain > 1 ? POWDER_GREY - gain * powder : 0)
    .toColourspace("b-w")
    .jpeg({ quality: 70 })
    .toBuffer();
  return { photo: dataUrl("jpeg", jpeg), gain };
}

/** As a clear PNG, which stays small however intricate a lattice's outline is. */
async function drawOutlines(masks: [Spans, colour: number[]][], grid: Grid, crop: Region): Promise<string> {
  const [width, height] = sizeOf(crop);
  const pixels = new Uint8Array(4 * width * height);
  for (const [spans, colour] of masks) {
    const mask = paintSpans(spans, new Uint8Array(grid.width * grid.height), grid.width, 1);
    const at = (x: number, y: number): number =>
      mask[
        (crop.top + Math.floor((y * crop.height) / height)) * grid.width +
          crop.left +
          Math.floor((x * crop.width) / width)
      ];
    for (let y = 1; y < height - 1; y++) {
      for (let x = 1; x < width - 1; x++) {
        const isEdge = at(x - 1, y) !== at(x + 1, y) || at(x, y - 1) !== at(x, y + 1);
        if (isEdge) pixels.set(colour, 4 * (y * width + x));
      }
    }
  }
  const sharp = await loadSharp();
  return dataUrl(
    "png",
    await sharp(pixels, { raw: { width, height, channels: 4 } })
      .png({ colours: 4, effort: 1 })
      .toBuffer(),
  );
}
