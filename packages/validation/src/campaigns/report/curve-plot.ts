import {
  axisOf,
  html,
  kindName,
  linesPath,
  logAxisOf,
  type Markup,
  ticksPath,
} from "@bedtwin/monitor/reporting";
import type { Point } from "@bedtwin/scene";
import { area } from "d3-shape";
import { a9095Of, type PodCurve } from "../pod-curves.ts";
import { share } from "../ratios.ts";
import { describeCurve } from "./sentences.ts";

const [WIDTH, HEIGHT] = [640, 440];
const FRAME = { left: 90, right: 615, top: 84, bottom: 340 };
const MOST_TICKS = 5;
const [MOST_GROUPS, LEAST_GROUP] = [10, 4];

/** Hits and misses are ticks above and below the plot. Dots are the shares found, and the curve is their fit, if any. */
export function curvePlot(curve: PodCurve): Markup {
  const { kind, machine, trials, pod } = curve;
  const { left, right, top, bottom } = FRAME;
  const points = pod.fitted ? pod.curve : [];
  const sizes = [...trials, ...points].map(({ size }) => size);
  const [least, most] = [
    sizes.reduce((a, b) => Math.min(a, b)) / 1.2,
    sizes.reduce((a, b) => Math.max(a, b)) * 1.2,
  ];
  const x = logAxisOf(least, most, [left, right], MOST_TICKS);
  const y = axisOf(0, 100, [bottom, top], 5);
  const at = (size: number, chance: number): Point => [x.place(size), y.place(100 * chance)];
  const band = area<(typeof points)[number]>(
    ({ size }) => x.place(size),
    ({ lower }) => y.place(100 * lower),
    ({ upper }) => y.place(100 * upper),
  );
  const rug = (hit: boolean, from: number): string => {
    const places = new Set(trials.filter((trial) => trial.hit === hit).map(({ size }) => x.place(size)));
    return linesPath(
      [...places].map((place) => [
        [place, from],
        [place, from + 14],
      ]),
    );
  };
  const observed = groupsOf(trials).map((group) => {
    const { count, of } = share(group, ({ hit }) => hit);
    return [at(group[of >> 1].size, count / of)];
  });
  const bound = a9095Of(curve);
  const limit = bound === null ? [] : [at(least, 0.9), at(bound, 0.9), at(bound, 0)];
  const frame = linesPath([
    [
      [left, top],
      [left, bottom + 26],
      [right, bottom + 26],
    ],
  ]);
  const title = `${kindName(kind)} on ${machine}`;
  return html`<figure>
    <svg
      viewBox="0 0 ${WIDTH} ${HEIGHT}"
      class="plot"
      role="img"
      aria-label="${title}: probability of detection against size"
    >
      <text x="${left}" y="34" class="title">${title}</text>
      <path class="rule" d="${ticksPath(y, "x", left, right)}" />
      ${pod.fitted ? html`<path class="band" d="${band(points)}" /><path class="measured" d="${linesPath([points.map((point) => at(point.size, point.pod))])}" />` : ""}
      <path class="limit" d="${linesPath([limit])}" />
      <path class="observed" d="${linesPath(observed)}" />
      <path class="hit" d="${rug(true, top - 22)}" />
      <path class="miss" d="${rug(false, bottom + 6)}" />
      <path class="axis" d="${frame}${ticksPath(x, "y", bottom + 26, bottom + 34)}" />
      <g text-anchor="end">
        ${y.ticks.map((tick) => html`<text x="${left - 10}" y="${tick.at + 8}">${tick.label}%</text>`)}
      </g>
      <g text-anchor="middle">
        ${x.ticks.map((tick) => html`<text x="${tick.at}" y="${bottom + 60}">${tick.label}</text>`)}
        <text x="${(left + right) / 2}" y="${HEIGHT - 8}">
          ${kind === "streak" || kind === "hopping" ? "Width" : "Diameter"} (mm)
        </text>
      </g>
    </svg>
    <figcaption>${captionOf(curve)}</figcaption>
  </figure>`;
}

function captionOf(curve: PodCurve): Markup {
  const { pod } = curve;
  const figures = describeCurve(curve);
  const remarks = pod.fitted
    ? pod.notes.join(" ")
    : `No curve can be fitted. ${figures ? "" : pod.message.split(/(?<=\.) /)[0]}`;
  return html`${figures && html`<strong>${figures}.</strong>`} ${pod.hits} of ${pod.trials} found. ${remarks}`;
}

/** Neighbours in size, about equally many in each group, with no size in two. */
function groupsOf(trials: PodCurve["trials"]): PodCurve["trials"][] {
  const least = Math.max(LEAST_GROUP, trials.length / MOST_GROUPS);
  const groups: PodCurve["trials"][] = [[]];
  for (const trial of trials.toSorted((a, b) => a.size - b.size)) {
    const last = groups.at(-1)!;
    if (last.length >= least && last.at(-1)!.size < trial.size) groups.push([trial]);
    else last.push(trial);
  }
  return groups;
}
