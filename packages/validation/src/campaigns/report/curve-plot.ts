import { axisOf, html, kindName, type Markup } from "@bedtwin/monitor/reporting";
import { a9095Of, type PodCurve } from "../curves.ts";
import { share } from "../ratios.ts";
import { describeCurve } from "./sentences.ts";

const [WIDTH, HEIGHT] = [640, 440];
const FRAME = { left: 90, right: 615, top: 84, bottom: 340 };
const MOST_TICKS = 7;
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
  const x = (size: number): number =>
    Math.round(left + ((right - left) * Math.log(size / least)) / Math.log(most / least));
  const y = axisOf(0, 100, [bottom, top], 5);
  const line = (some: typeof points, side: "pod" | "lower" | "upper"): string =>
    some.map((point) => `${x(point.size)} ${y.place(100 * point[side])}`).join("L");
  const rug = (hit: boolean, from: number): string =>
    [
      ...new Set(trials.filter((trial) => trial.hit === hit).map(({ size }) => `M${x(size)} ${from}v14`)),
    ].join("");
  const observed = groupsOf(trials).map((group) => {
    const { count, of } = share(group, ({ hit }) => hit);
    return `M${x(group[of >> 1].size)} ${y.place((100 * count) / of)}h0`;
  });
  const ticks = roundSizes(least, most);
  const bound = a9095Of(curve);
  const title = `${kindName(kind)} on ${machine}`;
  return html`<figure>
    <svg
      viewBox="0 0 ${WIDTH} ${HEIGHT}"
      class="plot"
      role="img"
      aria-label="${title}: probability of detection against size"
    >
      <text x="${left}" y="34" class="title">${title}</text>
      <path class="rule" d="${y.ticks.map(({ at }) => `M${left} ${at}H${right}`).join("")}" />
      ${pod.fitted ? html`<path class="band" d="M${line(points, "lower")}L${line(points.toReversed(), "upper")}z" /><path class="measured" d="M${line(points, "pod")}" />` : ""}
      <path class="limit" d="${bound === null ? "" : `M${left} ${y.place(90)}H${x(bound)}V${bottom}`}" />
      <path class="observed" d="${observed.join("")}" />
      <path class="hit" d="${rug(true, top - 22)}" />
      <path class="miss" d="${rug(false, bottom + 6)}" />
      <path
        class="axis"
        d="M${left} ${top}V${bottom + 26}H${right}${ticks.map((size) => `M${x(size)} ${bottom + 26}v8`).join("")}"
      />
      <g text-anchor="end">
        ${y.ticks.map(({ at, label }) => html`<text x="${left - 10}" y="${at + 8}">${label}%</text>`)}
      </g>
      <g text-anchor="middle">
        ${ticks.map((size) => html`<text x="${x(size)}" y="${bottom + 60}">${size}</text>`)}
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

/** Ticks for a logarithmic axis, as fine as will fit. */
function roundSizes(least: number, most: number): number[] {
  const choices = [[1, 1.5, 2, 3, 4, 6, 8], [1, 2, 3, 5], [1, 2, 5], [1]].map((steps) =>
    [-2, -1, 0, 1, 2, 3]
      .flatMap((power) => steps.map((step) => Number(`${step}e${power}`)))
      .filter((size) => least <= size && size <= most),
  );
  return choices.find(({ length }) => length <= MOST_TICKS)!;
}
