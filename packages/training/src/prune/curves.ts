import { axisOf, html, linesPath, ticksPath } from "@bedtwin/monitor/reporting";
import type { Point } from "@bedtwin/scene";
import type { PruningRound } from "./prune.ts";

const PANEL = { width: 300, height: 230, left: 52, right: 284, top: 36, bottom: 184 };

/** Accuracy, size and time against the share pruned, side by side, as an SVG file. `kept` is ringed. */
export async function pruningCurves(rounds: readonly PruningRound[], kept: PruningRound): Promise<string> {
  const curves: Record<string, (round: PruningRound) => number> = {
    [`${accuracyName(kept)} (%)`]: (round) => 100 * accuracyOf(round),
    "Size (kB)": ({ bytes }) => bytes / 1000,
    "CPU time for a frame (ms)": ({ frameCpuMs }) => frameCpuMs,
  };
  const { width, height, left, right, top, bottom } = PANEL;
  const x = axisOf(0, rounds.at(-1)!.percent, [left, right], 7);
  const panels = Object.entries(curves).map(([title, valueOf], index) => {
    const values = rounds.map(valueOf);
    const y = axisOf(index === 0 ? Math.min(...values) - 1 : 0, Math.max(...values), [bottom, top], 4, true);
    const point = (round: PruningRound): Point => [x.place(round.percent), y.place(valueOf(round))];
    return html`<g transform="translate(${index * width})">
      <text x="${left}" y="20" font-weight="600" fill="#16191d">${title}</text>
      <path stroke="#dde0e4" d="${ticksPath(y, "x", left, right)}" />
      <g fill="none" stroke="#004c8c" stroke-linecap="round">
        <path stroke="#e69f00" stroke-width="14" d="${linesPath([[point(kept)]])}" />
        <path stroke-width="2" d="${linesPath([rounds.map(point)])}" />
        <path stroke-width="6" d="${linesPath(rounds.map((round) => [point(round)]))}" />
      </g>
      <g text-anchor="end"
        >${y.ticks.map(({ at, label }) => html`<text x="${left - 10}" y="${at + 4}">${label}</text>`)}</g
      >
      <g text-anchor="middle">
        ${x.ticks.map(({ at, label }) => html`<text x="${at}" y="${bottom + 20}">${label}</text>`)}
        <text x="${(left + right) / 2}" y="${height - 8}">Channels pruned (%)</text>
      </g>
    </g>`;
  });
  const svg = html`<svg
    xmlns="http://www.w3.org/2000/svg"
    viewBox="0 0 ${panels.length * width} ${height}"
    font-family="sans-serif"
    font-size="12"
    fill="#50565e"
  >
    <rect width="100%" height="100%" fill="#fff" />
    ${panels}
  </svg>`;
  return `${String(await svg).replaceAll(/\n\s+/g, "\n")}\n`;
}

export function accuracyName({ heldOut }: PruningRound): string {
  return "patches" in heldOut ? "Accuracy on patches" : "IoU of metal";
}

export function accuracyOf({ heldOut }: PruningRound): number {
  return "patches" in heldOut ? heldOut.accuracy : heldOut.metalIou;
}
