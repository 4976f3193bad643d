import {
  combineSpans,
  dilateSpans,
  mapSpans,
  type Plan,
  type Spans,
  SUPPORT,
  SURFACE_DEFECTS,
  type SurfaceDefect,
  SpanWriter,
  uniteSpans,
} from "@bedtwin/scene";
import type { Camera, Simulation } from "@bedtwin/synth-data";

/** Stale powder this bright cannot be told from fresh, so only the bare parts in it show a short feed. */
export const UNSEEN_STALE = 0.97;

/** Further than this from bare metal and from fresh powder, stale powder looks like a dimly lit bed. */
const AROUND_PX = { bareMetal: 10, freshPowder: 56 };

export interface TrainingDefect {
  kind: SurfaceDefect;
  spans: Spans;
  /** False for one too faint or thin to demand of a network. */
  visible: boolean;
}

/** For each kind, what stands out and what does not. Call it straight after photographing. */
export function defectsOf(simulation: Simulation, camera: Camera): TrainingDefect[] {
  const { marks } = simulation.labels();
  return SURFACE_DEFECTS.flatMap((kind) => {
    const masks = marks.filter((mark) => mark.kind === kind).map(({ spans }) => spans);
    if (masks.length === 0) return [];
    const all = uniteSpans(masks);
    const visible =
      kind === "short-feed" && simulation.surface.layer > 1
        ? evidenceOfShortFeed(all, simulation.plan)
        : // The lumps of a torn strip are judged together.
          uniteSpans((kind === "debris" ? [all] : masks).filter((spans) => camera.isVisible(spans)));
    return [
      { kind, spans: visible, visible: true },
      { kind, spans: combineSpans(all, visible, (a, b) => (b ? 0 : a)), visible: false },
    ];
  });
}

function evidenceOfShortFeed(starved: Spans, plan: Plan): Spans {
  const { grid, machine } = plan;
  const near = [dilateSpans(partsOf(plan.reference(1)), grid, AROUND_PX.bareMetal)];
  if (machine.look.powder.stale <= UNSEEN_STALE) {
    const bed = new SpanWriter();
    for (let row = 0; row < grid.height; row++) bed.add(row, 0, grid.width, 1);
    const fresh = combineSpans(bed.finish(), starved, (a, b) => (b ? 0 : a));
    near.push(dilateSpans(fresh, grid, AROUND_PX.freshPowder));
  }
  return combineSpans(starved, uniteSpans(near), (a, b) => a && b);
}

export function partsOf(spans: Spans): Spans {
  return mapSpans(spans, (value) => (value < SUPPORT ? 1 : 0));
}
