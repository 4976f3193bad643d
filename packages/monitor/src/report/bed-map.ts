import {
  clamp,
  type GreyImage,
  loadSharp,
  measureSpans,
  number,
  paintSpans,
  type Point,
  splitSpans,
} from "@bedtwin/scene";
import type { Incident } from "../result.ts";
import type { Store } from "../store/store.ts";
import type { History } from "./history.ts";
import { dataUrl, html, type Markup } from "./markup.ts";

const MAP_PX = 500;
const PART_GREY = 190;
const ARROWS = { "+x": "→", "-x": "←", "+y": "↑", "-y": "↓", x: "↔", y: "↕" };

/** The bed from above, with the places of incidents, some of them `numbered`. Behind them are the parts, or failing those the last frame. */
export async function bedMap(
  store: Store,
  history: History,
  incidents: Incident[],
  numbered: Incident[],
): Promise<Markup> {
  const { grid, recoatDirection } = history.build.job;
  const { sections, labels } = largestSections(store, history);
  const photo = labels.length === 0 ? await lastPhoto(store, history) : undefined;
  const sharp = await loadSharp();
  const small = sharp((photo ?? sections).data, {
    raw: { width: grid.width, height: grid.height, channels: 1 },
  }).resize(MAP_PX, MAP_PX, { fit: "inside" });
  // A pale photo lets the marks stand out.
  const picture = photo
    ? dataUrl("jpeg", await small.linear(0.7, 100).jpeg({ quality: 70 }).toBuffer())
    : dataUrl("png", await small.png({ colours: 8 }).toBuffer());
  const size: Point = [grid.width * grid.mmPerPx, grid.height * grid.mmPerPx];
  const [widthMm, depthMm] = size;
  const textMm = Math.max(...size) / (labels.length > 20 ? 28 : 20);
  const boxes = incidents.flatMap(({ box, action }) => {
    if (!box) return [];
    const [[left, front], [right, back]] = box;
    const [x, y, width, height] = [left, depthMm - back, right - left, back - front].map((mm) =>
      mm.toFixed(1),
    );
    return html`<rect class="place ${action}" x="${x}" y="${y}" width="${width}" height="${height}" />`;
  });
  const key = [
    labels.length > 0 && "Parts are grey.",
    boxes.length > 0 && "Boxes are incidents; those with a picture below are numbered.",
  ];
  return html`<figure class="map">
    <svg
      viewBox="0 0 ${widthMm} ${depthMm}"
      role="img"
      aria-label="Map of the bed"
      font-size="${textMm}"
      text-anchor="middle"
    >
      <image width="${widthMm}" height="${depthMm}" href="${picture}" />
      ${labels.map(([id, [x, y]]) => html`<text x="${x.toFixed(1)}" y="${(depthMm - y).toFixed(1)}" dy="0.35em">${id}</text>`)}
      ${boxes.toReversed()}${incidentNumbers(numbered, size)}
    </svg>
    <figcaption>
      ${number(widthMm)} × ${number(depthMm)} mm, front at the bottom; recoater ${ARROWS[recoatDirection]}.
      ${key.filter(Boolean).join(" ")}
    </figcaption>
  </figure>`;
}

/** Each number lies as near to its box as the others leave room for, with a line to it. */
function incidentNumbers(incidents: Incident[], [widthMm, depthMm]: Point): Markup[] {
  const radius = Math.max(widthMm, depthMm) / 40;
  const taken: Point[] = [];
  const marks = incidents.flatMap(({ id, action, box }) => {
    if (!box) return [];
    const [x1, y1] = [(box[0][0] + box[1][0]) / 2, depthMm - (box[0][1] + box[1][1]) / 2];
    const spiral = Array.from({ length: 120 }, (_, step): Point => {
      const [reach, angle] = [radius * (3 + step / 12), -1 + 2.4 * step];
      return [
        clamp(x1 + reach * Math.cos(angle), radius, widthMm - radius),
        clamp(y1 + reach * Math.sin(angle), radius, depthMm - radius),
      ];
    });
    const place =
      spiral.find(([x, y]) => taken.every(([a, b]) => Math.hypot(x - a, y - b) > 2.2 * radius)) ?? spiral[0];
    taken.push(place);
    const [x, y, toX, toY, r] = [...place, x1, y1, radius].map((mm) => mm.toFixed(1));
    return {
      leader: html`<line class="leader" x1="${toX}" y1="${toY}" x2="${x}" y2="${y}" />`,
      label: html`<g class="number ${action}" font-size="${(1.15 * radius).toFixed(1)}"
        ><circle cx="${x}" cy="${y}" r="${r}" /><text x="${x}" y="${y}" dy="0.35em">${id}</text></g
      >`,
    };
  });
  return [...marks.map(({ leader }) => leader), ...marks.map(({ label }) => label)];
}

function largestSections(
  store: Store,
  { build, parts }: History,
): { sections: GreyImage; labels: [id: number, place: Point][] } {
  const { grid } = build.job;
  const data = new Uint8Array(grid.width * grid.height).fill(255);
  const labels: [id: number, place: Point][] = [];
  for (const { id, measured } of parts) {
    if (measured.layers.length === 0) continue;
    const areas = measured.of("referenceAreaMm2");
    const layer = measured.peak((at) => areas[at]);
    const section = splitSpans(store.mask(build.id, { layer, phase: "exposure" }, "reference")).get(id);
    if (!section) continue;
    paintSpans(section, data, grid.width, PART_GREY);
    labels.push([id, measureSpans(section, grid).centroid]);
  }
  return { sections: { ...grid, data }, labels };
}

async function lastPhoto(store: Store, { build, phases }: History): Promise<GreyImage | undefined> {
  const picture = store.pictures.nearest(build.id, {
    layer: build.lastLayer,
    phase: phases.at(-1) ?? "exposure",
  });
  return picture && store.pictures.onGrid(picture, build.job.grid);
}
