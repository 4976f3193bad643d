import { Analyser, loadSegmenter } from "@bedtwin/monitor";
import {
  binImage,
  type DefectKind,
  encodeGrey,
  type GreyImage,
  type Grid,
  mapSpans,
  measureSpans,
  outline,
  type Plan,
  Rectifier,
  type Spans,
  splitSpans,
  SUPPORT,
  toPx,
} from "@bedtwin/scene";
import type { Simulation } from "@bedtwin/synth-data";
import type { OutlinedDefect, ScreenFrame, LabelledFrame } from "./api.ts";

const JPEG_QUALITY = 85;
/** A debrief carries many frames at once, so those of a finer grid are averaged down to this. */
const STILL_PX = 800;

/** Turns the present moment of a simulation into what a page can show. */
export class OperatorScreen {
  readonly #plan: Plan;
  readonly #rectifier: Rectifier;

  constructor(plan: Plan) {
    this.#plan = plan;
    this.#rectifier = new Rectifier(plan.machine.camera, plan.grid);
  }

  /** The real monitor, new to this machine. */
  async monitor(): Promise<Analyser> {
    const { grid, machine } = this.#plan;
    return new Analyser(await loadSegmenter(), { grid, recoatDirection: machine.recoater.direction });
  }

  /** The bed from above, under each lamp. */
  photograph(simulation: Simulation): GreyImage[] {
    return simulation.photograph().map(({ image }) => this.#rectifier.rectify(image));
  }

  /** Only what a real machine would have: the frame, the plan and its monitor's verdict. */
  async frame(simulation: Simulation, beds: GreyImage[], monitor?: Analyser): Promise<ScreenFrame> {
    const { layer, phase, attempt } = simulation.surface;
    const plan = planOf(simulation);
    const [url, result] = await Promise.all([
      jpegUrl(beds[0]),
      monitor?.analyse({ layer, phase, attempt }, beds, simulation.reference(layer)),
    ]);
    if (!result) return { phase, url, plan };
    const { judged, reason, notify, defects } = result;
    return {
      phase,
      url,
      plan,
      help: { judged, reason, notify, defects: defects.map((defect) => outlined(defect, this.#plan.grid)) },
    };
  }

  async labelledFrame(simulation: Simulation, beds: GreyImage[]): Promise<LabelledFrame> {
    const { layer, phase } = simulation.surface;
    const defects = defectsOn(simulation).map((defect) => outlined(defect, this.#plan.grid));
    const sidePx = Math.ceil(beds[0].width / STILL_PX);
    const url = await jpegUrl(sidePx > 1 ? binImage(beds[0], sidePx) : beds[0]);
    return { layer, phase, url, plan: planOf(simulation), defects };
  }
}

/** What lies on the bed now, without the causes that have no look of their own. */
export function defectsOn(simulation: Simulation): { kind: DefectKind; spans: Spans }[] {
  return simulation
    .labels()
    .marks.flatMap(({ kind, spans }) =>
      kind === "warp" || kind === "collision" ? [] : { kind: kind as DefectKind, spans },
    );
}

function planOf(simulation: Simulation): ScreenFrame["plan"] {
  const sections = mapSpans(simulation.reference(simulation.surface.layer), (value) => value & ~SUPPORT);
  return [...splitSpans(sections)].map(([part, spans]) => {
    // On the section itself, the number could hide a defect.
    const [row, from, to] = spans;
    return { part, path: pathOf(spans), at: [(from + to) / 2, row] };
  });
}

function outlined({ kind, spans }: { kind: DefectKind; spans: Spans }, grid: Grid): OutlinedDefect {
  return { kind, path: pathOf(spans), at: toPx(grid, measureSpans(spans, grid).centroid) };
}

/** d3-shape writes the same path, and took ten times as long over the 100,000 points of a lattice. */
function pathOf(spans: Spans): string {
  const rings = outline(mapSpans(spans, () => 1)).flat();
  return rings.map((ring) => `M${ring.join(" ")}Z`).join("");
}

async function jpegUrl(bed: GreyImage): Promise<string> {
  return `data:image/jpeg;base64,${Buffer.from(await encodeGrey(bed, "jpeg", JPEG_QUALITY)).toString("base64")}`;
}
