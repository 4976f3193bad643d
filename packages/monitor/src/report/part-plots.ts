import { type Grid, number } from "@bedtwin/scene";
import { AREA_SHARE } from "../measure/metrics/area.ts";
import { type Chart, chartsOf } from "../measure/metrics/charts.ts";
import type { MetricName } from "../measure/metrics/metrics.ts";
import { axisOf, barsPath, layerAxisOf, linesPath, ticksPath } from "./axis.ts";
import { hasHeights, heightMm, heightNote } from "./heights.ts";
import { firstWatched, type History, type PartHistory } from "./history.ts";
import { html, type Markup } from "./markup.ts";
import { type LayerSeries, tracePath } from "./trace.ts";

const [WIDTH, HEIGHT] = [640, 400];
const FRAME = { left: 90, right: 600, top: 62, bottom: 322 };
/** An axis reaches this many times as far from the ideal as the limit does. */
const ROOM = 1.2;

interface Plot {
  title: string;
  /** The axis takes in at least these. */
  span: [low: number, high: number];
  /** By their class in the style sheet, from back to front. */
  lines: [name: "limit" | "reference" | "measured", curve: LayerSeries][];
  /** It has no text if nothing was measured. */
  worst: { layer: number; text?: string };
}

/** Area and each charted metric over height, each with its worst layer in words. */
export function partPlots(part: PartHistory, history: History): Markup[] {
  const [, ...charts] = chartsOf(history.build.job.grid);
  return [areaPlot(part), ...charts.map((chart) => metricPlot(chart, part))].map((plot) => {
    const { layer, text } = plot.worst;
    const caption = text
      ? `Worst ${text} in layer ${layer}${heightNote(history, layer)}`
      : "No metal was seen";
    return html`<figure>
      ${drawPlot(plot, part, history)}
      <figcaption>${caption}</figcaption>
    </figure>`;
  });
}

/** Such as "area ±10%, match 85%". */
export function limitsText(grid: Grid): string {
  return chartsOf(grid)
    .map(
      ({ title, unit, limits }) =>
        `${title.toLowerCase()} ${limits.length > 1 ? "±" : ""}${valueText(limits.at(-1)!, unit, 0)}`,
    )
    .join(", ");
}

function areaPlot({ measured }: PartHistory): Plot {
  const [seen, corrected, planned] = [
    measured.of("areaMm2"),
    measured.of("correctedAreaMm2"),
    measured.of("referenceAreaMm2"),
  ];
  const areaOf: LayerSeries = (layer) => (Number.isNaN(corrected[layer]) ? seen[layer] : corrected[layer]);
  const excess: LayerSeries = (layer) => areaOf(layer) / planned[layer] - 1;
  const worst = measured.peak((layer) => Math.abs(excess(layer)));
  return {
    title: "Area (mm²)",
    span: [0, 0],
    lines: [
      ["limit", (layer) => planned[layer] * (1 + AREA_SHARE)],
      ["limit", (layer) => planned[layer] * (1 - AREA_SHARE)],
      ["reference", (layer) => planned[layer]],
      ["measured", areaOf],
    ],
    worst: { layer: worst, text: `${excess(worst) > 0 ? "+" : ""}${valueText(excess(worst), "%", 1)}` },
  };
}

function metricPlot(
  { name, title, unit, ideal, limits: [limit] }: Chart<MetricName>,
  { measured }: PartHistory,
): Plot {
  const values = measured.of(name);
  const scale = unit === "%" ? 100 : 1;
  const ends = [ideal, ideal + ROOM * (limit - ideal)].map((value) => scale * value);
  const worst = measured.peak((layer) => Math.abs(values[layer] - ideal));
  return {
    title: `${title} (${unit})`,
    span: [Math.min(...ends), Math.max(...ends)],
    lines: [
      ["limit", () => scale * limit],
      ["measured", (layer) => scale * values[layer]],
    ],
    worst: {
      layer: worst,
      text: Number.isNaN(values[worst]) ? undefined : valueText(values[worst], unit, 1),
    },
  };
}

/** `digits` are those of a percentage. Other units have one more. */
function valueText(value: number, unit: Chart["unit"], digits: number): string {
  return unit === "%" ? `${number(100 * value, digits)}%` : `${number(value, digits + 1)} ${unit}`;
}

function drawPlot({ title, span, lines }: Plot, part: PartHistory, history: History): Markup {
  const { left, right, top, bottom } = FRAME;
  let [low, high] = span;
  const { layers } = part.measured;
  for (const [, curve] of lines) {
    for (const layer of layers) {
      const value = curve(layer);
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  const lastMeasured = layers.at(-1)!;
  const base = firstWatched(history) - 1;
  const unjudged = history.unjudged.filter(
    ({ firstLayer, lastLayer }) => firstLayer <= lastMeasured + 1 && lastLayer > base,
  );
  const topLayer = Math.max(lastMeasured, unjudged.at(-1)?.lastLayer ?? 0);
  const byLayer = layerAxisOf(base, topLayer, [left, right], 5);
  const x = hasHeights(history)
    ? axisOf(heightMm(history, base), heightMm(history, topLayer), [left, right], 4)
    : byLayer;
  const y = axisOf(low, high, [bottom, top], 4, true);
  const stretch = (first: number, last: number): [number, number] => [
    byLayer.place(Math.max(base, first - 0.5)),
    byLayer.place(Math.min(topLayer, last + 0.5)),
  ];
  const marked = [...part.marked.values()].flatMap((each) => [...each]).filter((layer) => layer <= topLayer);
  const blindBars = unjudged.map(({ firstLayer, lastLayer }) => stretch(firstLayer, lastLayer));
  const markedBars = marked.map((layer) => stretch(layer, layer));
  const frame = linesPath([
    [
      [left, top],
      [left, bottom],
      [right, bottom],
    ],
  ]);
  return html`<svg
    viewBox="0 0 ${WIDTH} ${HEIGHT}"
    class="plot"
    role="img"
    aria-label="${title} of part ${part.id} over height"
  >
    <text x="${left}" y="30" class="title">${title}</text>
    <path class="unjudged" d="${barsPath(blindBars, 6, top, bottom)}" />
    <path class="marked" d="${barsPath(markedBars, 6, top - 18, top - 8)}" />
    <path class="rule" d="${ticksPath(y, "x", left, right)}" />
    <path class="axis" d="${frame}${ticksPath(x, "y", bottom, bottom + 8)}" />
    <g text-anchor="end">
      ${y.ticks.map(({ at, label }) => html`<text x="${left - 10}" y="${at + 8}">${label}</text>`)}
    </g>
    <g text-anchor="middle">
      ${x.ticks.map(({ at, label }) => html`<text x="${at}" y="${bottom + 34}">${label}</text>`)}
      <text x="${(left + right) / 2}" y="${HEIGHT - 14}">
        ${hasHeights(history) ? "Height (mm)" : "Layer"}
      </text>
    </g>
    ${lines.map(([name, curve]) => html`<path class="${name}" d="${tracePath(layers, curve, byLayer.place, y.place)}" />`)}
  </svg>`;
}
