import { clamp, type GreyImage, loadSharp } from "@bedtwin/scene";
import type { OverlayOptions, Region } from "sharp";
import type { MachineFit } from "./fit-machine.ts";
import type { FrameCells, CellField } from "./measure/cells.ts";
import { visitCells } from "./measure/layout.ts";
import { TexturePatch } from "./measure/patch.ts";

const PANEL_PX = 480;
const GAP_PX = 8;
const LABEL_PX = 28;

/** Powder is nearly flat, so its crop is stretched until this many times its grain spans black to white. */
const GRAINS_SHOWN = 12;

interface Column {
  title: string;
  crop?: Region;
  /** What to multiply each pixel's difference from the mean by. */
  gain?: number;
}

/** A PNG with the real frame above the twin's: whole, and the same crops of both enlarged. */
export async function drawSideBySide({ machine, measures, example, metal }: MachineFit): Promise<Uint8Array> {
  const sharp = await loadSharp();
  const { view, layout } = example.setting;
  const { cells } = layout;
  const sidePx = Math.min(view.frame.width, view.frame.height, view.frame.width > 3000 ? 240 : 120);
  const zoom = `×${Number((PANEL_PX / sidePx).toFixed(1))}`;

  const powder = cropOf(cells, example.real.cover.powder, sidePx);
  const greyOf = (image: GreyImage): number =>
    new TexturePatch(sidePx, sidePx).read(image, powder.left, powder.top).level;
  const grey = greyOf(example.real.image);
  const gain = Math.max(
    1,
    Math.min(10, Math.round(255 / (GRAINS_SHOWN * measures.grainStrength.real * grey))),
  );
  const columns: Column[] = [
    { title: "whole frame" },
    { title: `powder ${zoom}, contrast ×${gain}`, crop: powder, gain },
  ];
  if (metal !== "default" && example.real.section) {
    const parts = new Float32Array(cells.count);
    visitCells(cells, machine.camera, view.grid, example.real.section.metal, (cell) => parts[cell]++);
    columns.push({ title: `parts ${zoom}`, crop: cropOf(cells, parts, sidePx) });
  }

  const rows: [string, GreyImage][] = [
    ["Real", example.real.image],
    ["Twin", example.twin],
  ];
  const panels: OverlayOptions[] = [];
  const labels: string[] = [];
  for (const [row, [name, { width, height, data }]] of rows.entries()) {
    for (const [column, { title, crop, gain: stretch }] of columns.entries()) {
      const left = GAP_PX + column * (PANEL_PX + GAP_PX);
      const top = LABEL_PX + row * (PANEL_PX + LABEL_PX);
      const input = await sharp(data, { raw: { width, height, channels: 1 } })
        .extract(crop ?? { left: 0, top: 0, width, height })
        .resize(PANEL_PX, PANEL_PX, { fit: "inside", kernel: crop ? "nearest" : "lanczos3" })
        .linear(stretch ?? 1, stretch ? 128 - stretch * greyOf({ width, height, data }) : 0)
        .png({ compressionLevel: 0 })
        .toBuffer();
      panels.push({ input, left, top });
      labels.push(`<text x="${left}" y="${top - 8}">${name}: ${title}</text>`);
    }
  }
  const size = `width="${GAP_PX + columns.length * (PANEL_PX + GAP_PX)}" height="${2 * (PANEL_PX + LABEL_PX) + GAP_PX}"`;
  const sheet = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="16"><rect ${size} fill="white"/>${labels.join("")}</svg>`;
  return sharp(Buffer.from(sheet)).composite(panels).removeAlpha().toColourspace("b-w").png().toBuffer();
}

/** The square that holds most of a field; of equals, the one nearest the frame's middle. */
function cropOf(cells: FrameCells, field: CellField, sidePx: number): Region {
  const held = cells.blur(field, Math.ceil(sidePx / cells.widthPx / 2));
  const score = cells.field(
    (cell, column, row) => held[cell] - 1e-4 * Math.hypot(column - cells.columns / 2, row - cells.rows / 2),
  );
  const best = score.indexOf(Math.max(...score));
  const start = (middle: number, length: number): number =>
    clamp(Math.round(middle - sidePx / 2), 0, length - sidePx);
  return {
    left: start(((best % cells.columns) + 0.5) * cells.widthPx, cells.frame.width),
    top: start((Math.floor(best / cells.columns) + 0.5) * cells.heightPx, cells.frame.height),
    width: sidePx,
    height: sidePx,
  };
}
