import {
  combineSpans,
  dilateSpans,
  type Look,
  type Spans,
  SpanWriter,
  SURFACE_DEFECTS,
  type SurfaceDefect,
  uniteSpans,
} from "@bedtwin/scene";
import type { FrameLabels } from "@bedtwin/synth-data";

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

/** For each kind, what stands out and what does not. `buried` is the metal of the layers below. */
export function defectsOf(labels: FrameLabels, buried: Spans, look: Look): TrainingDefect[] {
  return SURFACE_DEFECTS.flatMap((kind) => {
    const marks = labels.defects.filter((mark) => mark.kind === kind);
    const all = uniteSpans(marks.map(({ spans }) => spans));
    const visible =
      kind === "short-feed" && labels.shows.layer > 1 && all.length > 0
        ? evidenceOfShortFeed(all, buried, labels, look)
        : uniteSpans(marks.filter((mark) => mark.visible).map(({ spans }) => spans));
    return [
      { kind, spans: visible, visible: true },
      { kind, spans: combineSpans(all, visible, (a, b) => (b ? 0 : a)), visible: false },
    ].filter(({ spans }) => spans.length > 0);
  });
}

function evidenceOfShortFeed(
  starved: Spans,
  buried: Spans,
  { width, height }: FrameLabels,
  look: Look,
): Spans {
  const grid = { width, height, mmPerPx: 1 };
  const near = [dilateSpans(buried, grid, AROUND_PX.bareMetal)];
  if (look.powder.stale <= UNSEEN_STALE) {
    const frame = new SpanWriter();
    for (let row = 0; row < height; row++) frame.add(row, 0, width, 1);
    const fresh = combineSpans(frame.finish(), starved, (a, b) => (b ? 0 : a));
    near.push(dilateSpans(fresh, grid, AROUND_PX.freshPowder));
  }
  return combineSpans(starved, uniteSpans(near), (a, b) => a && b);
}
