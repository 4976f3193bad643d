import {
  combineSpans,
  dilateSpans,
  type Grid,
  intersectSpans,
  type Look,
  sensorNoise,
  type Size,
  type Spans,
  SpanWriter,
  subtractSpans,
  SURFACE_DEFECTS,
  type SurfaceDefect,
  uniteSpans,
} from "@bedtwin/scene";
import type { FrameLabels } from "@bedtwin/synth-data";

/** Further than this from bare metal and from fresh powder, stale powder looks like a dimly lit bed. */
const AROUND_PX = { bareMetal: 10, freshPowder: 36, walls: 4 };

/** A plume thins out beyond its label, and how dark it is there depends on the machine. */
const PLUME_PX = 40;

export interface TrainingDefect {
  kind: SurfaceDefect;
  spans: Spans;
  /** False for one too faint or thin to demand of a network. */
  visible: boolean;
}

/** For each kind, what stands out and what does not. `buried` is the metal of the layers below. */
export function defectsOf(labels: FrameLabels, buried: Spans, look: Look): TrainingDefect[] {
  // A sound machine's soot looks like a fault's. The monitor tells them apart by whether it grows.
  const isSooty = labels.shows.phase === "exposure" && look.sootShadows.afterExposure > 0;
  const grid = { width: labels.width, height: labels.height, mmPerPx: 1 };
  return SURFACE_DEFECTS.flatMap((kind) => {
    const marks = labels.defects.filter((mark) => mark.kind === kind);
    const all = uniteSpans(marks.map(({ spans }) => spans));
    const walls = uniteSpans(marks.flatMap((mark) => mark.walls ?? []));
    // The floor of a pit looks like sound powder.
    const visible = marks.some((mark) => mark.walls)
      ? intersectSpans(all, dilateSpans(walls, grid, AROUND_PX.walls))
      : kind === "short-feed" && labels.shows.layer > 1 && all.length > 0
        ? evidenceOfShortFeed(all, buried, grid, look)
        : uniteSpans(marks.filter((mark) => mark.visible).map(({ spans }) => spans));
    const unsure = kind !== "spatter" ? all : isSooty ? wholeFrame(labels) : dilateSpans(all, grid, PLUME_PX);
    return [
      { kind, spans: visible, visible: true },
      { kind, spans: subtractSpans(unsure, visible), visible: false },
    ].filter(({ spans }) => spans.length > 0);
  });
}

function evidenceOfShortFeed(starved: Spans, buried: Spans, grid: Grid, look: Look): Spans {
  const near = [dilateSpans(buried, grid, AROUND_PX.bareMetal)];
  const noise = Math.hypot(look.powder.grain, sensorNoise(look.sensor, look.powder.grey) / look.powder.grey);
  if (1 - look.powder.stale > 1.5 * noise) {
    const fresh = subtractSpans(wholeFrame(grid), starved);
    near.push(dilateSpans(fresh, grid, AROUND_PX.freshPowder));
  }
  return combineSpans(starved, uniteSpans(near), (a, b) => a && b);
}

function wholeFrame({ width, height }: Size): Spans {
  const frame = new SpanWriter();
  for (let row = 0; row < height; row++) frame.add(row, 0, width, 1);
  return frame.finish();
}
