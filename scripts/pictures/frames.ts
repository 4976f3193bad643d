// The pictures that need no browser.
import { join } from "node:path";
import { runJob } from "@bedtwin/runtime";
import { datasetJob } from "@bedtwin/synth-data";
import sharp, { type OverlayOptions } from "sharp";
import { drawGuide } from "../../packages/drills/src/guide.ts";

const COLUMNS = 4;
const TILE_PX = 300;
const CAPTION_PX = 30;
const GAP_PX = 6;

/** The pictures of the drills' guide, each over its name. */
export async function drawDefects(file: string): Promise<void> {
  const { entries, grid } = await drawGuide();
  const tiles: OverlayOptions[] = [];
  for (const [index, { sign, variant, still }] of entries.entries()) {
    const left = GAP_PX + (index % COLUMNS) * (TILE_PX + GAP_PX);
    const top = GAP_PX + Math.floor(index / COLUMNS) * (TILE_PX + CAPTION_PX);
    const text = sign === "nothing" ? `healthy, ${variant ?? `after ${still.phase}`}` : sign;
    const frame = sharp(Buffer.from(still.url.split(",")[1], "base64")).resize(TILE_PX, TILE_PX);
    // A deviation shows only against the plan.
    if (sign === "deviation") {
      const outlines = still.plan.map(
        ({ path }) => `<path d="${path}" fill="none" stroke="#06f" stroke-width="2"/>`,
      );
      const size = `width="${TILE_PX}" height="${TILE_PX}" viewBox="0 0 ${grid.width} ${grid.height}"`;
      frame.composite([{ input: Buffer.from(`<svg ${size}>${outlines.join("")}</svg>`) }]);
    }
    tiles.push(
      { input: await frame.png().toBuffer(), left, top },
      { input: { text: { text, font: "sans 16", rgba: true } }, left, top: top + TILE_PX + GAP_PX },
    );
  }
  const width = GAP_PX + COLUMNS * (TILE_PX + GAP_PX);
  const height = GAP_PX + Math.ceil(entries.length / COLUMNS) * (TILE_PX + CAPTION_PX);
  await sharp({ create: { width, height, channels: 3, background: "white" } })
    .composite(tiles)
    .jpeg({ quality: 88 })
    .toFile(file);
}

export async function drawContactSheet(file: string, scratch: string): Promise<void> {
  const folder = join(scratch, "dataset");
  await runJob(await datasetJob({ count: 64, seed: 1 }), { folder, workers: 1 });
  await sharp(join(folder, "contact-sheet.jpg")).resize(1300).jpeg({ quality: 85 }).toFile(file);
}
