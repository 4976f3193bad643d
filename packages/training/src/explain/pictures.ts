import { html, type Markup } from "@bedtwin/monitor/reporting";
import { aroundPatch, type GreyImage, loadSharp, PATCH_PX, PATCH_SIDES_PX } from "@bedtwin/scene";
import { type Channel, countChannelStates, type FeatureSheet, SLIGHT_SHARE } from "./feature-maps.ts";
import type { HeatMap } from "./grad-cam.ts";
import { HEAT_COLOURS, heatStep } from "./heat-colours.ts";

const [WIDTH, GAP, LINE] = [1400, 12, 26];
const HEAT_OPACITY = 0.6;
const BORDERS: Record<Channel["state"], string> = { inactive: "#e5322d", slight: "#2f80ed", active: "none" };

interface Panel {
  left: number;
  top: number;
  width: number;
  height: number;
  picture: GreyImage;
  heat?: GreyImage;
}

/** A PNG of the bed beside its heat, above the same round the highest score. `caption` is a title and more lines. */
export function drawHeatMap(
  bed: GreyImage,
  { heat, focus }: HeatMap,
  isMultiscale: boolean,
  caption: string[],
): Promise<Uint8Array> {
  const scale = sideOf(2) / Math.max(bed.width, bed.height);
  const [width, height] = [bed.width, bed.height].map((side) => Math.round(side * scale));
  const top = LINE * caption.length + GAP;
  const whole = [undefined, heat].map((shown, at) => ({
    left: leftOf(at, 2),
    top,
    width,
    height,
    picture: bed,
    heat: shown,
  }));

  const [side, below] = [sideOf(6), top + height + 2 * LINE + GAP];
  const closeUps = PATCH_SIDES_PX.flatMap((sidePx) => {
    const picture = aroundPatch(bed, focus, sidePx);
    // Each of a multiscale classifier's channels fills its whole input, so one heat map lies over all three.
    return [{ picture }, { picture, heat: aroundPatch(heat, focus, isMultiscale ? PATCH_PX : sidePx) }];
  }).map((closeUp, at) => ({ ...closeUp, left: leftOf(at, 6), top: below, width: side, height: side }));

  const [x, y] = [GAP + focus[0] * scale, top + focus[1] * scale];
  const [key, keyTop] = [leftOf(1, 2), top + height + LINE];
  const marks = html` <rect
      x="${x}"
      y="${y}"
      width="${PATCH_PX * scale}"
      height="${PATCH_PX * scale}"
      fill="none"
      stroke="#00e0ff"
      stroke-width="2"
    />
    <text x="${key}" y="${keyTop}">Weakest</text>
    ${HEAT_COLOURS.map((colour, at) => html`<rect x="${key + 80 + 32 * at}" y="${keyTop - 14}" width="32" height="16" fill="${colour}" />`)}
    <text x="${key + 90 + 32 * HEAT_COLOURS.length}" y="${keyTop}">strongest in this picture</text>
    ${PATCH_SIDES_PX.map((sidePx, at) => html`<text x="${leftOf(2 * at, 6)}" y="${below - 8}">${sidePx} pixels ${at === 0 ? "at the highest score (boxed above)" : "round it"}</text>`)}`;
  return draw(below + side + GAP, caption, [...whole, ...closeUps], marks);
}

/** A PNG with a numbered tile for each channel. */
export function drawFeatureSheet(sheet: FeatureSheet, caption: string[]): Promise<Uint8Array> {
  const { channels } = sheet;
  const columns = Math.max(8, Math.ceil(Math.sqrt(channels.length) / 4) * 4);
  const side = sideOf(columns);
  const { inactive, slight } = countChannelStates(sheet);
  const lines = [
    ...caption,
    `Red border: never active here (${inactive}). Blue border: bears on the score by under ${100 * SLIGHT_SHARE}% of what the weightiest channel does (${slight}).`,
  ];
  const tiles = channels.map(({ picture }, at) => {
    const top = LINE * lines.length + GAP + Math.floor(at / columns) * (side + GAP);
    return { picture, left: leftOf(at % columns, columns), top, width: side, height: side };
  });
  const marks = tiles.map(
    ({ left, top }, at) =>
      html` <rect
          x="${left - 2}"
          y="${top - 2}"
          width="${side + 4}"
          height="${side + 4}"
          fill="none"
          stroke="${BORDERS[channels[at].state]}"
          stroke-width="4"
        />
        <text
          x="${left + 3}"
          y="${top + 12}"
          font-size="11"
          fill="#ffe97a"
          stroke="black"
          stroke-width="2"
          paint-order="stroke"
          >${at + 1}</text
        >`,
  );
  return draw(tiles.at(-1)!.top + side + GAP, lines, tiles, html`${marks}`);
}

function sideOf(columns: number): number {
  return Math.floor((WIDTH - GAP) / columns) - GAP;
}

function leftOf(column: number, columns: number): number {
  return GAP + column * (sideOf(columns) + GAP);
}

async function draw(height: number, caption: string[], panels: Panel[], marks: Markup): Promise<Uint8Array> {
  const sharp = await loadSharp();
  const lines = caption.map(
    (line, at) =>
      html`<text x="${GAP}" y="${LINE * (at + 1)}" font-weight="${at === 0 ? "bold" : "normal"}"
        >${line}</text
      >`,
  );
  const svg = await html`<svg
    xmlns="http://www.w3.org/2000/svg"
    width="${WIDTH}"
    height="${height}"
    font-family="sans-serif"
    font-size="16"
  >
    ${lines}${marks}
  </svg>`;
  const layers = await Promise.all(
    panels.map(async (panel) => {
      const raw = { width: panel.width, height: panel.height, channels: 3 as const };
      return { input: await coloursOf(panel), raw, left: panel.left, top: panel.top };
    }),
  );
  return sharp({ create: { width: WIDTH, height, channels: 3, background: "white" } })
    .composite([...layers, { input: Buffer.from(String(svg)) }])
    .removeAlpha()
    .png()
    .toBuffer();
}

async function coloursOf({ width, height, picture, heat }: Panel): Promise<Buffer> {
  const sharp = await loadSharp();
  const resized = (image: GreyImage, isSmooth: boolean): Promise<Buffer> =>
    sharp(image.data, { raw: { width: image.width, height: image.height, channels: 1 } })
      .resize(width, height, { fit: "fill", kernel: isSmooth ? "linear" : "nearest" })
      .toColourspace("srgb")
      .raw()
      .toBuffer();
  const pixels = await resized(picture, width < 2 * picture.width);
  if (!heat) return pixels;
  const colours = HEAT_COLOURS.map((colour) => Buffer.from(colour.slice(1), "hex"));
  (await resized(heat, true)).forEach((level, at) => {
    const colour = colours[heatStep(level) - 1];
    if (colour) pixels[at] += HEAT_OPACITY * (colour[at % 3] - pixels[at]);
  });
  return pixels;
}
