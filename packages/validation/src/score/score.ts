import { type DefectKind, isDefectKind, type LinkFault, type Moment } from "@bedtwin/scene";
import { isCameraFault, type TruthEvent, type TruthKind } from "@bedtwin/synth-data";
import { catches, type ReportedFinding, EFFECTS, liesOn } from "./finding.ts";
import { runsOf } from "./incidents.ts";

/** A monitor need not repeat an alarm of one kind within this many layers. */
const STANDING_LAYERS = 10;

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
  /**
   * How many layers earlier the monitor first gave a verdict other than `continue` about that part; null if it never
   * did.
   */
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
  /** The same findings, counting those of one kind in consecutive layers once. The page marks each as a false alarm. */
  falseRuns: number;
  /** Those of the false findings that lie on a truth event of another kind. */
  misnamedFindings: number;
  collisions: CollisionScore[];
}

/** A verdict that had no cause, or that only listed something that was not there. */
export interface Misjudgement {
  isFalseAlarm: boolean;
  /** The first that was false, if the monitor named any, and the defect that lay there, if one did. */
  finding?: Pick<ReportedFinding, "kind" | "box"> & { actual?: DefectKind };
}

/** Compares what a monitor found, in the order of the build, with what really happened. */
export function scoreFindings(
  truth: readonly TruthEvent[],
  findings: readonly ReportedFinding[],
  frames: readonly AnsweredFrame[],
): Score {
  return new Scorer(truth, findings).score(frames);
}

/** One build's findings beside its truth. Runs, campaigns and the page all score through this. */
export class Scorer<F extends ReportedFinding = ReportedFinding> {
  readonly truth: readonly TruthEvent[];
  readonly findings: readonly F[];
  readonly trueFindings: ReadonlySet<F>;
  readonly falseFindings: readonly F[];
  /** Where the link failed, so that the monitor is not blamed for a frame that it could not judge. */
  readonly linkFaultLayers: ReadonlySet<number>;

  constructor(truth: readonly TruthEvent[], findings: readonly F[], linkFaults: readonly LinkFault[] = []) {
    this.truth = truth;
    this.findings = findings;
    this.trueFindings = new Set(findings.filter((finding) => truth.some((event) => catches(finding, event))));
    this.falseFindings = findings.filter((finding) => !this.trueFindings.has(finding));
    // The monitor may learn of a lost frame only from the next one.
    this.linkFaultLayers = new Set(linkFaults.flatMap(({ layer }) => [layer, layer + 1]));
  }

  score(frames: readonly AnsweredFrame[]): Score {
    const events = this.truth.map((event) => this.event(event));
    const defects = this.truth.filter(({ kind }) => !isCameraFault(kind));
    return {
      layers: this.layers(frames),
      events,
      missed: events.filter(
        ({ visible, ofCamera, caughtLayer }) => visible && !ofCamera && caughtLayer === null,
      ).length,
      falseFindings: this.falseFindings.length,
      falseRuns: this.falseRuns().length,
      misnamedFindings: this.falseFindings.filter((finding) =>
        defects.some((event) => liesOn(finding, event)),
      ).length,
      collisions: this.truth
        .filter(({ kind }) => kind === "collision")
        .map((collision) => ({
          layer: collision.firstLayer,
          part: collision.part,
          warningLayers: this.warningBefore(collision),
        })),
    };
  }

  event(event: TruthEvent): EventScore {
    const { kind, firstLayer, firstVisibleLayer } = event;
    const caughtLayer = this.findings.find((finding) => catches(finding, event))?.layer ?? null;
    return {
      kind,
      firstLayer,
      visible: firstVisibleLayer !== null,
      ofCamera: isCameraFault(kind),
      caughtLayer,
      delayLayers: caughtLayer === null ? null : caughtLayer - firstLayer,
    };
  }

  /** Whether the operator was told of an event, or had just been told of another of its kind. */
  isAlarmed(event: TruthEvent): boolean {
    const alarms = this.findings.filter(({ kind, action }) => kind === event.kind && action !== "continue");
    return this.findings.some(
      (finding) =>
        catches(finding, event) &&
        alarms.some(({ layer }) => layer <= finding.layer && finding.layer <= layer + STANDING_LAYERS),
    );
  }

  falseRuns(): F[][] {
    return runsOf(this.falseFindings, ({ kind }) => kind);
  }

  /** An alarm that names nothing catches nothing, but is not false while anything at all is wrong. */
  misjudgement({
    layer,
    action,
    findings,
  }: Pick<F, "layer" | "action"> & { findings: F[] }): Misjudgement | undefined {
    const present = this.#presentIn(layer);
    const wrong = findings.filter((finding) => !this.trueFindings.has(finding));
    const hasCause =
      findings.length > 0
        ? wrong.length < findings.length
        : present.length > 0 || this.linkFaultLayers.has(layer);
    const isFalseAlarm = action !== "continue" && !hasCause;
    const [first] = wrong;
    if (!first) return isFalseAlarm ? { isFalseAlarm } : undefined;
    const actual = present
      .filter((event) => liesOn(first, event))
      .map(({ kind }) => kind)
      .find(isDefectKind);
    return { isFalseAlarm, finding: { kind: first.kind, box: first.box, actual } };
  }

  /**
   * How many layers before a collision the monitor first asked for more than carrying on, with a true finding about
   * that part's warp; null if it never did. The collision may be one that the warning prevented, and so not in `truth`.
   */
  warningBefore({ firstLayer, part }: TruthEvent): number | null {
    const signs = this.truth.filter(
      (event) => event.part === part && [event.kind, event.cause].includes("warp"),
    );
    const warning = this.findings.find(
      (finding) =>
        finding.layer < firstLayer &&
        finding.action !== "continue" &&
        EFFECTS.warp!.includes(finding.kind) &&
        signs.some((event) => catches(finding, event)),
    );
    return warning ? firstLayer - warning.layer : null;
  }

  layers(frames: readonly AnsweredFrame[]): LayerScore {
    const flagged = distinctLayers(this.findings);
    const caught = distinctLayers([...this.trueFindings]);
    const unjudged = distinctLayers(
      frames.filter(({ layer, judged }) => !judged && !this.linkFaultLayers.has(layer)),
    );
    const layers = [...distinctLayers(frames)].map((layer) => {
      const present = this.#presentIn(layer);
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

  #presentIn(layer: number): TruthEvent[] {
    return this.truth.filter(({ firstLayer, lastLayer }) => firstLayer <= layer && layer <= lastLayer);
  }
}

export function distinctLayers(items: readonly Pick<Moment, "layer">[]): Set<number> {
  return new Set(items.map(({ layer }) => layer));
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
