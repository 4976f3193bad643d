import { axisOf, bars } from "./axis.ts";
import { heightMm, type History, type PartHistory } from "./history.ts";
import { limitsOf } from "./limits.ts";
import { html, type Markup } from "./markup.ts";
import { type Sample, tracePath } from "./trace.ts";
import { number } from "./words.ts";

const [WIDTH, HEIGHT] = [640, 400];
const FRAME = { left: 90, right: 600, top: 62, bottom: 322 };

interface Plot {
  title: string;
  /** The axis takes in at least these. */
  span: [low: number, high: number];
  /** By their class in the style sheet, from back to front. */
  lines: [name: "limit" | "reference" | "measured", samples: Sample[]][];
}

/** Area, centroid distance and match over height, each with its worst layer in words. */
export function partPlots(part: PartHistory, history: History): Markup[] {
  type Metrics = PartHistory["measured"][number];
  const { measured } = part;
  const { areaShare, centroidMm, match } = limitsOf(history.build.job.grid);
  const samples = (valueOf: (metrics: Metrics) => number | null): Sample[] =>
    measured.map((metrics) => [metrics.layer, valueOf(metrics)]);
  const level = (value: number): Sample[] => samples(() => value);
  const areaOf = (metrics: Metrics): number => metrics.correctedAreaMm2 ?? metrics.areaMm2;
  const areaError = (metrics: Metrics): number => areaOf(metrics) / metrics.referenceAreaMm2 - 1;
  const worst = (badness: (metrics: Metrics) => number): Metrics =>
    measured.reduce((a, b) => (badness(b) > badness(a) ? b : a));
  const where = ({ layer }: Metrics): string =>
    `at ${number(heightMm(history, layer), 2)} mm, layer ${layer}`;

  const area = worst((metrics) => Math.abs(areaError(metrics)));
  const centroid = worst(({ centroidDistanceMm }) => centroidDistanceMm ?? -1);
  const least = worst((metrics) => -metrics.match);
  const plots: [Plot, string][] = [
    [
      {
        title: "Area (mm²)",
        span: [0, 0],
        lines: [
          ["limit", samples(({ referenceAreaMm2 }) => referenceAreaMm2 * (1 + areaShare))],
          ["limit", samples(({ referenceAreaMm2 }) => referenceAreaMm2 * (1 - areaShare))],
          ["reference", samples(({ referenceAreaMm2 }) => referenceAreaMm2)],
          ["measured", samples(areaOf)],
        ],
      },
      `Worst ${areaError(area) > 0 ? "+" : ""}${number(100 * areaError(area), 1)}% ${where(area)}`,
    ],
    [
      {
        title: "Centroid distance (mm)",
        span: [0, 1.2 * centroidMm],
        lines: [
          ["limit", level(centroidMm)],
          ["measured", samples(({ centroidDistanceMm }) => centroidDistanceMm)],
        ],
      },
      centroid.centroidDistanceMm === null
        ? "No metal was seen"
        : `Worst ${number(centroid.centroidDistanceMm, 2)} mm ${where(centroid)}`,
    ],
    [
      {
        title: "Match (%)",
        span: [100 * match - 5, 100],
        lines: [
          ["limit", level(100 * match)],
          ["measured", samples((metrics) => 100 * metrics.match)],
        ],
      },
      `Worst ${number(100 * least.match, 1)}% ${where(least)}`,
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
  for (const [, samples] of lines) {
    for (const [, value] of samples)
      [low, high] = [Math.min(low, value ?? low), Math.max(high, value ?? high)];
  }
  const lastMeasured = part.measured.at(-1)!.layer;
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
  const marked = [...part.marked.values()].flat().filter((layer) => layer <= topLayer);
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
    ${lines.map(([name, samples]) => html`<path class="${name}" d="${tracePath(samples, xOf, y.place)}" />`)}
  </svg>`;
}
