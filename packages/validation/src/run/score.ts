import { isCameraFault, type TruthEvent, type TruthKind } from "@bedtwin/synth-data";
import { catches, type ReportedFinding, EFFECTS, liesOn } from "./finding.ts";

export interface EventScore {
  kind: TruthKind;
  firstLayer: number;
  /** Whether the camera could have seen it. */
  visible: boolean;
  /** A fault of the camera itself, which no finding can name. */
  ofCamera: boolean;
  /** The first layer with a finding of this kind, in this place; null if it was missed. */
  caughtLayer: number | null;
  /** Layers from the event's first to the one that caught it. */
  delayLayers: number | null;
}

export interface CollisionScore {
  layer: number;
  part: number | null;
  /** How many layers earlier the monitor first raised its voice about that part; null if it never did. */
  warningLayers: number | null;
}

/** Each layer as faulty or clean. Answering "fine" throughout is nearly always accurate, and recalls nothing. */
export interface LayerScore {
  layers: number;
  /** Layers that visibly hold a defect. */
  faulty: number;
  /** Layers whose only defects are too faint to see as yet. Silence about them is right, and so is a true finding. */
  faint: number;
  /** The layers that were judged wrongly, or not judged although the camera was sound. */
  wrong: number[];
  /** Shares from 0 to 1; null where there is nothing to divide by. */
  accuracy: number | null;
  /** Of the faulty layers, those with a true finding. */
  recall: number | null;
  /** Of the layers with findings, those with a true one. */
  precision: number | null;
}

/** A frame that the monitor answered. */
export interface AnsweredFrame {
  layer: number;
  judged: boolean;
}

export interface Score {
  layers: LayerScore;
  /** One for each truth event, in the same order. */
  events: EventScore[];
  /** Visible events that no finding caught. The camera's own faults are not among them. */
  missed: number;
  /** Findings with no truth event of their kind in their place and layer. */
  falseFindings: number;
  /** Those of the false findings that lie on a truth event of another kind. */
  misnamedFindings: number;
  collisions: CollisionScore[];
}

/** Compares what a monitor found, in the order of the build, with what really happened. */
export function scoreFindings(
  truth: readonly TruthEvent[],
  findings: readonly ReportedFinding[],
  looks: readonly AnsweredFrame[],
): Score {
  const events = truth.map((event): EventScore => {
    const { kind, firstLayer, firstVisibleLayer } = event;
    const caughtLayer = findings.find((finding) => catches(finding, event))?.layer ?? null;
    const delayLayers = caughtLayer === null ? null : caughtLayer - firstLayer;
    return {
      kind,
      firstLayer,
      visible: firstVisibleLayer !== null,
      ofCamera: isCameraFault(kind),
      caughtLayer,
      delayLayers,
    };
  });
  const right = new Set(findings.filter((finding) => truth.some((event) => catches(finding, event))));
  const wrong = findings.filter((finding) => !right.has(finding));
  return {
    layers: scoreLayers(truth, findings, [...right], looks),
    events,
    missed: events.filter(
      ({ visible, ofCamera, caughtLayer }) => visible && !ofCamera && caughtLayer === null,
    ).length,
    falseFindings: wrong.length,
    misnamedFindings: wrong.filter((finding) =>
      truth.some((event) => !isCameraFault(event.kind) && liesOn(finding, event)),
    ).length,
    collisions: truth
      .filter(({ kind }) => kind === "collision")
      .map((collision) => ({
        layer: collision.firstLayer,
        part: collision.part,
        warningLayers: warningBefore(collision, truth, findings),
      })),
  };
}

function scoreLayers(
  truth: readonly TruthEvent[],
  findings: readonly ReportedFinding[],
  trueFindings: readonly ReportedFinding[],
  looks: readonly AnsweredFrame[],
): LayerScore {
  const layersOf = (some: readonly { layer: number }[]): Set<number> =>
    new Set(some.map(({ layer }) => layer));
  const flagged = layersOf(findings);
  const caught = layersOf(trueFindings);
  const unjudged = layersOf(looks.filter(({ judged }) => !judged));
  const layers = [...layersOf(looks)].map((layer) => {
    const present = truth.filter(({ firstLayer, lastLayer }) => firstLayer <= layer && layer <= lastLayer);
    const defects = present.filter(({ kind }) => !isCameraFault(kind));
    const isFaulty = defects.some(({ firstVisibleLayer }) => (firstVisibleLayer ?? Infinity) <= layer);
    const isClear = unjudged.has(layer) ? present.length > defects.length : !isFaulty;
    const isRight = caught.has(layer) || (isClear && !flagged.has(layer));
    return { layer, isFaulty, isFaint: !isFaulty && defects.length > 0, isRight };
  });
  const faulty = layers.filter(({ isFaulty }) => isFaulty);
  const wrong = layers.filter(({ isRight }) => !isRight).map(({ layer }) => layer);
  return {
    layers: layers.length,
    faulty: faulty.length,
    faint: layers.filter(({ isFaint }) => isFaint).length,
    wrong,
    accuracy: share(layers.length - wrong.length, layers.length),
    recall: share(faulty.filter(({ layer }) => caught.has(layer)).length, faulty.length),
    precision: share(caught.size, flagged.size),
  };
}

function share(count: number, total: number): number | null {
  return total > 0 ? count / total : null;
}

/** Such as "99.5% of 200 judged correctly; recall 90.0%, precision 100.0%". */
export function describeLayers({ layers, accuracy, recall, precision }: LayerScore): string {
  const [right, recalled, precise] = [accuracy, recall, precision].map((value) =>
    value === null ? "n/a" : `${(100 * value).toFixed(1)}%`,
  );
  return `${right} of ${layers} judged correctly; recall ${recalled}, precision ${precise}`;
}

/**
 * How many layers before a collision the monitor first asked for more than carrying on, with a true finding about
 * that part's warp; null if it never did. The collision may be one that the warning prevented, and so not in `truth`.
 */
export function warningBefore(
  { firstLayer, part }: TruthEvent,
  truth: readonly TruthEvent[],
  findings: readonly ReportedFinding[],
): number | null {
  const signs = truth.filter((event) => event.part === part && [event.kind, event.cause].includes("warp"));
  const warning = findings.find(
    (finding) =>
      finding.layer < firstLayer &&
      finding.action !== "continue" &&
      EFFECTS.warp!.includes(finding.kind) &&
      signs.some((event) => catches(finding, event)),
  );
  return warning ? firstLayer - warning.layer : null;
}
