import { ACTIONS } from "@bedtwin/scene";
import { axisOf, bars } from "./axis.ts";
import { heightMm, type History } from "./history.ts";
import { html, type Markup } from "./markup.ts";
import { kindName } from "./words.ts";

const WIDTH = 1920;
const [LEFT, RIGHT] = [260, 1880];
const [TOP, LANE] = [44, 42];

type Span = { firstLayer: number; lastLayer: number };

/** The whole build from left to right, with a lane for each kind of thing that happened. */
export function timeline(history: History): Markup {
  const { build, layers, incidents, unjudged, actions } = history;
  const planned = Math.max(1, layers, build.job.layerCount);
  const byLayer = axisOf(0, planned, [LEFT, RIGHT], Math.min(planned, 10));
  const byHeight = axisOf(0, heightMm(history, planned), [LEFT, RIGHT], 10);
  const kinds = [...new Set(incidents.map(({ kind }) => kind))].filter((kind) => kind !== "unjudged");
  const lanes: [name: string, marks: [style: string, spans: Span[]][]][] = [
    [
      "Judged",
      [
        ["judged", layers > 0 ? [{ firstLayer: 1, lastLayer: layers }] : []],
        ["unjudged", unjudged],
      ],
    ],
    ...kinds.map((kind): (typeof lanes)[number] => [
      kindName(kind),
      ACTIONS.map((action) => [
        action,
        incidents.filter((each) => each.kind === kind && each.action === action),
      ]),
    ]),
  ];
  if (actions.length > 0) {
    lanes.push([
      "Operator",
      [["operator", actions.map(({ layer }) => ({ firstLayer: layer, lastLayer: layer }))]],
    ]);
  }
  const bottom = TOP + lanes.length * LANE;
  const drawn = lanes.map(([name, marks], lane) => {
    const y = TOP + lane * LANE;
    const paths = marks.map(([style, spans]) => {
      const boxes = bars(
        spans.map((span) => [byLayer.place(span.firstLayer - 1), byLayer.place(span.lastLayer)]),
        8,
      );
      return html`<path
        class="${style}"
        d="${boxes.map(({ x, width }) => `M${x} ${y + 8}h${width}v${LANE - 16}h${-width}z`).join("")}"
      />`;
    });
    return html`<text y="${y + 29}">${name}</text>${paths}`;
  });
  const labels = ({ ticks }: typeof byLayer, y: number): Markup[] =>
    ticks.map(({ at, label }) => html`<text x="${at}" y="${y}">${label}</text>`);
  return html`<svg
    viewBox="0 0 ${WIDTH} ${bottom + 44}"
    class="timeline"
    role="img"
    aria-label="Incidents over the layers of the build"
  >
    <path class="rule" d="${byLayer.ticks.map(({ at }) => `M${at} ${TOP - 8}V${bottom}`).join("")}" />
    <path
      class="axis"
      d="M${LEFT} ${bottom}H${RIGHT}${byHeight.ticks.map(({ at }) => `M${at} ${bottom}v8`).join("")}"
    />
    <text y="26" class="title">Layer</text>
    <text y="${bottom + 34}" class="title">Height (mm)</text>
    <g text-anchor="middle">${labels(byLayer, 26)}${labels(byHeight, bottom + 34)}</g>
    ${drawn}
  </svg>`;
}
