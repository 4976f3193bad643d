import { axisOf, bars } from "./axis.ts";
import { heightMm, type History, type PartHistory } from "./history.ts";
import { limitsOf } from "./limits.ts";
import { html, type Markup } from "./markup.ts";
import { type Curve, tracePath } from "./trace.ts";
import { number } from "./words.ts";

const [WIDTH, HEIGHT] = [640, 400];
const FRAME = { left: 90, right: 600, top: 62, bottom: 322 };

interface Plot {
  title: string;
  /** The axis takes in at least these. */
  span: [low: number, high: number];
  /** By their class in the style sheet, from back to front. */
  lines: [name: "limit" | "reference" | "measured", curve: Curve][];
}

/** Area, centroid distance and match over height, each with its worst layer in words. */
export function partPlots(part: PartHistory, history: History): Markup[] {
  const { measured } = part;
  const { areaShare, centroidMm, match } = limitsOf(history.build.job.grid);
  const [seen, corrected, planned] = [
    measured.of("areaMm2"),
    measured.of("correctedAreaMm2"),
    measured.of("referenceAreaMm2"),
  ];
  const [distances, matches] = [measured.of("centroidDistanceMm"), measured.of("match")];
  const areaOf: Curve = (layer) => (Number.isNaN(corrected[layer]) ? seen[layer] : corrected[layer]);
  const areaError: Curve = (layer) => areaOf(layer) / planned[layer] - 1;
  const where = (layer: number): string => `at ${number(heightMm(history, layer), 2)} mm, layer ${layer}`;

  const area = measured.peak((layer) => Math.abs(areaError(layer)));
  const centroid = measured.peak((layer) => distances[layer]);
  const least = measured.peak((layer) => -matches[layer]);
  const plots: [Plot, string][] = [
    [
      {
        title: "Area (mm²)",
        span: [0, 0],
        lines: [
          ["limit", (layer) => planned[layer] * (1 + areaShare)],
          ["limit", (layer) => planned[layer] * (1 - areaShare)],
          ["reference", (layer) => planned[layer]],
          ["measured", areaOf],
        ],
      },
      `Worst ${areaError(area) > 0 ? "+" : ""}${number(100 * areaError(area), 1)}% ${where(area)}`,
    ],
    [
      {
        title: "Centroid distance (mm)",
        span: [0, 1.2 * centroidMm],
        lines: [
          ["limit", () => centroidMm],
          ["measured", (layer) => distances[layer]],
        ],
      },
      Number.isNaN(distances[centroid])
        ? "No metal was seen"
        : `Worst ${number(distances[centroid], 2)} mm ${where(centroid)}`,
    ],
    [
      {
        title: "Match (%)",
        span: [100 * match - 5, 100],
        lines: [
          ["limit", () => 100 * match],
          ["measured", (layer) => 100 * matches[layer]],
        ],
      },
      `Worst ${number(100 * matches[least], 1)}% ${where(least)}`,
    ],
  ];
  return plots.map(
    ([plot, caption]) =>
      html`<figure>
        ${drawPlot(plot, part, history)}
        <figcaption>${caption}</figcaption>
      </figure>`,
  );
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
  const unjudged = history.unjudged.filter(({ firstLayer }) => firstLayer <= lastMeasured + 1);
  const topLayer = Math.max(lastMeasured, unjudged.at(-1)?.lastLayer ?? 0);
  const x = axisOf(0, heightMm(history, topLayer), [left, right], 6);
  const y = axisOf(low, high, [bottom, top], 5, true);
  const xOf = (layer: number): number => x.place(heightMm(history, layer));
  const stretch = (first: number, last: number): [number, number] => [
    xOf(first - 0.5),
    xOf(Math.min(topLayer, last + 0.5)),
  ];
  const boxes = (stretches: [number, number][], from: number, height: number): string =>
    bars(stretches, 6)
      .map((bar) => `M${bar.x} ${from}h${bar.width}v${height}h${-bar.width}z`)
      .join("");
  const marked = [...part.marked.values()].flatMap((each) => [...each]).filter((layer) => layer <= topLayer);
  return html`<svg
    viewBox="0 0 ${WIDTH} ${HEIGHT}"
    class="plot"
    role="img"
    aria-label="${title} of part ${part.id} over height"
  >
    <text x="${left}" y="30" class="title">${title}</text>
    <path
      class="unjudged"
      d="${boxes(
        unjudged.map((each) => stretch(each.firstLayer, each.lastLayer)),
        top,
        bottom - top,
      )}"
    />
    <path
      class="marked"
      d="${boxes(
        marked.map((layer) => stretch(layer, layer)),
        top - 18,
        10,
      )}"
    />
    <path class="rule" d="${y.ticks.map(({ at }) => `M${left} ${at}H${right}`).join("")}" />
    <path
      class="axis"
      d="M${left} ${top}V${bottom}H${right}${x.ticks.map(({ at }) => `M${at} ${bottom}v8`).join("")}"
    />
    <g text-anchor="end">
      ${y.ticks.map(({ at, label }) => html`<text x="${left - 10}" y="${at + 8}">${label}</text>`)}
    </g>
    <g text-anchor="middle">
      ${x.ticks.map(({ at, label }) => html`<text x="${at}" y="${bottom + 34}">${label}</text>`)}
      <text x="${(left + right) / 2}" y="${HEIGHT - 14}">Height (mm)</text>
    </g>
    ${lines.map(([name, curve]) => html`<path class="${name}" d="${tracePath(layers, curve, xOf, y.place)}" />`)}
  </svg>`;
}
