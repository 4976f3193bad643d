import { type Box, type DefectKind, isCameraFault, type TruthKind } from "@bedtwin/scene";
import type { TruthEvent } from "@bedtwin/synth-data";
import type { Finding } from "./finding.ts";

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
  /** How many layers earlier the monitor first raised its voice about that part or place; null if it never did. */
  warningLayers: number | null;
}

export interface Score {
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

/** Boxes this near each other count as one place: calibration is never exact, and defects are found in cells. */
const MARGIN_MM = 2;

/** A camera sees these causes only through their effects. */
const EFFECTS: Partial<Record<TruthKind, DefectKind[]>> = {
  warp: ["super-elevation", "deviation"],
  collision: ["super-elevation", "deviation", "streak", "hopping", "debris"],
};

/** Compares what a monitor found, in the order of the build, with what really happened. */
export function scoreFindings(truth: readonly TruthEvent[], findings: readonly Finding[]): Score {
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
  const wrong = findings.filter((finding) => !truth.some((event) => catches(finding, event)));
  return {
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
      .map((collision) => scoreCollision(collision, truth, findings)),
  };
}

/** A warning counts only if it was true, and asked for more than carrying on. */
function scoreCollision(
  { firstLayer: layer, part, box }: TruthEvent,
  truth: readonly TruthEvent[],
  findings: readonly Finding[],
): CollisionScore {
  const warning = findings.find(
    (finding) =>
      finding.layer < layer &&
      finding.action !== "continue" &&
      EFFECTS.warp!.includes(finding.kind) &&
      ((part !== null && finding.parts.includes(part)) || meet(finding.box, box)) &&
      truth.some((event) => catches(finding, event)),
  );
  return { layer, part, warningLayers: warning ? layer - warning.layer : null };
}

function catches(finding: Finding, event: TruthEvent): boolean {
  const isSameKind = finding.kind === event.kind || EFFECTS[event.kind]?.includes(finding.kind) === true;
  return isSameKind && liesOn(finding, event);
}

function liesOn({ layer, box }: Finding, event: TruthEvent): boolean {
  return layer >= event.firstLayer && layer <= event.lastLayer && meet(box, event.box);
}

function meet([minA, maxA]: Box, [minB, maxB]: Box): boolean {
  return [0, 1].every((axis) => minA[axis] <= maxB[axis] + MARGIN_MM && minB[axis] <= maxA[axis] + MARGIN_MM);
}
