import { loadSharp, measureSpans, number, paintSpans, type Point, splitSpans } from "@bedtwin/scene";
import type { Store } from "../store/store.ts";
import type { History } from "./history.ts";
import { dataUrl, html, type Markup } from "./markup.ts";

const MAP_PX = 500;
const PART_GREY = 190;

/** The bed from above, with each part's largest section and its number. */
export async function bedMap(store: Store, { build, parts }: History): Promise<Markup> {
  const { grid, recoatDirection } = build.job;
  const pixels = new Uint8Array(grid.width * grid.height).fill(255);
  const labels: [id: number, place: Point][] = [];
  for (const { id, measured } of parts) {
    if (measured.layers.length === 0) continue;
    const areas = measured.of("referenceAreaMm2");
    const layer = measured.peak((at) => areas[at]);
    const section = splitSpans(store.mask(build.id, { layer, phase: "exposure" }, "reference")).get(id);
    if (!section) continue;
    paintSpans(section, pixels, grid.width, PART_GREY);
    labels.push([id, measureSpans(section, grid).centroid]);
  }
  const sharp = await loadSharp();
  const picture = await sharp(pixels, { raw: { width: grid.width, height: grid.height, channels: 1 } })
    .resize(MAP_PX, MAP_PX, { fit: "inside" })
    .png({ colours: 8 })
    .toBuffer();
  const [widthMm, depthMm] = [grid.width * grid.mmPerPx, grid.height * grid.mmPerPx];
  const textMm = Math.max(widthMm, depthMm) / (labels.length > 20 ? 28 : 17);
  const arrow = { "+x": "→", "-x": "←", "+y": "↑", "-y": "↓", x: "↔", y: "↕" }[recoatDirection];
  return html`<figure class="map">
    <svg
      viewBox="0 0 ${widthMm} ${depthMm}"
      role="img"
      aria-label="The parts on the bed"
      font-size="${textMm}"
      text-anchor="middle"
    >
      <image width="${widthMm}" height="${depthMm}" href="${dataUrl("png", picture)}" />
      ${labels.map(([id, [x, y]]) => html`<text x="${x.toFixed(1)}" y="${(depthMm - y).toFixed(1)}" dy="0.35em">${id}</text>`)}
    </svg>
    <figcaption>
      ${number(widthMm)} × ${number(depthMm)} mm, front at the bottom; recoater ${arrow}
    </figcaption>
  </figure>`;
}
