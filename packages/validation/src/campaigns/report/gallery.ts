import { join } from "node:path";
import { bedFigure, definitions, html, type Markup, table } from "@bedtwin/monitor/reporting";
import {
  type Box,
  type Grid,
  planBuild,
  rasterise,
  Rectifier,
  type Spans,
  uniteSpans,
  measureSpans,
} from "@bedtwin/scene";
import { loadScenario, Simulation, stepTo } from "@bedtwin/synth-data";
import { shareOn } from "../../score/finding.ts";
import type { Miss } from "../summary.ts";

const MOST_PICTURES = 12;
const MOST_ROWS = 40;

const TITLES: Record<Miss["type"], string> = {
  "false-pause": "False pause",
  unwarned: "Late warning",
  missed: "Missed",
  late: "Found late",
  "false-alarm": "False alarm",
  "false-finding": "False finding",
};

/** The worst misses with their pictures, which are drawn again from their scenarios, and then a list of the rest. */
export async function gallery(misses: Miss[], folder: string): Promise<Markup> {
  if (misses.length === 0)
    return html`<p>None: every visible fault was found in time, and no alarm was false.</p>`;
  const cards: Markup[] = [];
  for (const [at, miss] of misses.slice(0, MOST_PICTURES).entries())
    cards.push(card(miss, await pictureOf(miss, at, folder)));
  const rows = misses.slice(MOST_PICTURES).map((miss) => [titleOf(miss), html`${miss.text}${command(miss)}`]);
  return html`<p class="note">
      The worst of each sort come first. The second copy of each picture outlines in yellow what was missed,
      or where the monitor claimed a fault, and in dark blue the planned sections.
    </p>
    ${cards}
    ${
      rows.length > 0
        ? html`<h3 class="rest">Other misses</h3>
            ${table(["Miss", "What happened"], rows, MOST_ROWS, "are in summary.json")}`
        : ""
    }`;
}

function card(miss: Miss, picture: Markup): Markup {
  const { machine, geometry, look, noise } = miss.setting;
  const facts = [
    ["Build", `${miss.sweep} ${miss.number}, on ${machine}`],
    ["Drawn", `${geometry} parts, ${look} look, noise ×${noise}`],
    ["Replay", command(miss)],
  ];
  return html`<article class="incident">
    <div>
      <h3>${titleOf(miss)}</h3>
      <p>${miss.text}</p>
      ${definitions(facts)}
    </div>
    ${picture}
  </article>`;
}

function titleOf({ type, kind }: Miss): string {
  return kind ? `${TITLES[type]}: ${kind}` : TITLES[type];
}

function command({ replay }: Miss): Markup {
  return html`<code>${replay}</code>`;
}

async function pictureOf(miss: Miss, id: number, folder: string): Promise<Markup> {
  const scenario = await loadScenario(join(folder, miss.file));
  const simulation = new Simulation(scenario, await planBuild(scenario));
  stepTo(simulation, miss);
  const { grid, machine } = simulation.plan;
  const bed = new Rectifier(machine.camera, grid).rectify(simulation.photograph()[0].image);
  const { type, kind, box, layer } = miss;
  const real = simulation
    .labels()
    .marks.filter(
      (mark) =>
        !type.startsWith("false") &&
        mark.kind === kind &&
        shareOn(measureSpans(mark.spans, grid).box, box!) > 0,
    );
  const marked = real.length > 0 || !box ? uniteSpans(real.map(({ spans }) => spans)) : spansOf(box, grid);
  return bedFigure({
    id,
    label: titleOf(miss),
    moment: miss,
    bed,
    grid,
    marked,
    reference: simulation.reference(layer),
  });
}

function spansOf([[left, front], [right, back]]: Box, grid: Grid): Spans {
  // A box may be a point.
  const [x0, y0, x1, y1] = [
    left - grid.mmPerPx,
    front - grid.mmPerPx,
    right + grid.mmPerPx,
    back + grid.mmPerPx,
  ];
  return rasterise(Float64Array.of(x0, y0, x1, y0, x1, y0, x1, y1, x1, y1, x0, y1, x0, y1, x0, y0), grid, 1);
}
