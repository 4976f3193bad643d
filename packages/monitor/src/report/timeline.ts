import { ACTIONS } from "@bedtwin/scene";
import { type Axis, axisOf, barsPath, layerAxisOf, linesPath, ticksPath } from "./axis.ts";
import { hasHeights, heightMm } from "./heights.ts";
import { firstWatched, type History } from "./history.ts";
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
  const base = firstWatched(history) - 1;
  const byLayer = layerAxisOf(base, planned, [LEFT, RIGHT], 10);
  const byHeight =
    hasHeights(history) && axisOf(heightMm(history, base), heightMm(history, planned), [LEFT, RIGHT], 10);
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
      const stretches = spans
        .filter(({ lastLayer }) => lastLayer > base)
        .map(({ firstLayer, lastLayer }): [number, number] => [
          byLayer.place(Math.max(base, firstLayer - 1)),
          byLayer.place(lastLayer),
        ]);
      return html`<path class="${style}" d="${barsPath(stretches, 8, y + 8, y + LANE - 8)}" />`;
    });
    return html`<text y="${y + 29}">${name}</text>${paths}`;
  });
  const labels = ({ ticks }: Axis, y: number): Markup[] =>
    ticks.map(({ at, label }) => html`<text x="${at}" y="${y}">${label}</text>`);
  return html`<svg
    viewBox="0 0 ${WIDTH} ${bottom + 44}"
    class="timeline"
    role="img"
    aria-label="Incidents over the layers of the build"
  >
    <path class="rule" d="${ticksPath(byLayer, "y", TOP - 8, bottom)}" />
    <path
      class="axis"
      d="${linesPath([
        [
          [LEFT, bottom],
          [RIGHT, bottom],
        ],
      ])}"
    />
    <text y="26" class="title">Layer</text>
    <g text-anchor="middle">${labels(byLayer, 26)}</g>
    ${
      byHeight &&
      html`<path class="axis" d="${ticksPath(byHeight, "y", bottom, bottom + 8)}" />
        <text y="${bottom + 34}" class="title">Height (mm)</text>
        <g text-anchor="middle">${labels(byHeight, bottom + 34)}</g>`
    }
    ${drawn}
  </svg>`;
}
