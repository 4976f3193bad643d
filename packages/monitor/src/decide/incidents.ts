import { type Box, sumBy } from "@bedtwin/scene";
import type { FrameFinding } from "../measure/finding.ts";
import type { Incident, IncidentKind } from "../result.ts";

/** Evidence adds up across this many layers that do not show it. An incident is over after this many. */
const GAP_LAYERS = { evidence: 1, incident: 10 };
const SAME_PLACE_MM = 3;
/** With no reference to tell the parts apart, lifted edges this close in one frame are grouped into one incident. */
const SAME_PART_MM = 25;
/** A trend is read from this many of the latest sightings. */
const TREND_LAYERS = 8;

const DISTURB_POWDER: IncidentKind[] = ["super-elevation", "streak", "hopping", "short-feed"];

/** An incident, with the evidence behind it. Layers are counted as they come, whatever their numbers. */
export interface TrackedIncident {
  incident: Incident;
  /** What the last frame to show it showed, largest first. */
  findings: FrameFinding[];
  /** The first and the latest layer of its current run of sightings. */
  since: number;
  latest: number;
  /** How many layers of that run have shown it, and in how many of the latest it was `gross`. */
  layers: number;
  grossLayers: number;
  /** Its area in the latest of them. */
  areasMm2: number[];
  /** Recoats have failed to clear it. */
  stuck: boolean;
  /** What the operator has been told: nothing, that it is there, or that it is growing too. */
  told: 0 | 1 | 2;
  /** Its area when the operator was last told of it. */
  toldAreaMm2: number;
}

/** Groups findings into incidents, from layer to layer. The grouping is the same under any policy. */
export class IncidentTracker {
  /** How many layers have been seen. */
  now = 0;
  /** The axis along which the blade lies. */
  readonly acrossStroke: 0 | 1;
  readonly #nextId: () => number;
  #layer: number | undefined;
  #open: TrackedIncident[] = [];
  #lastId = 0;

  constructor(acrossStroke: 0 | 1, nextId = (): number => ++this.#lastId) {
    this.#nextId = nextId;
    this.acrossStroke = acrossStroke;
  }

  get open(): readonly TrackedIncident[] {
    return this.#open;
  }

  /** The incidents that one frame's findings belong to. */
  follow(layer: number, findings: FrameFinding[]): TrackedIncident[] {
    if (layer !== this.#layer) this.#advance(findings.some(({ kind }) => kind === "unjudged"));
    this.#layer = layer;
    const shown = new Map<TrackedIncident, FrameFinding[]>();
    for (const finding of findings.toSorted(
      (a, b) => isUnnamed(a) - isUnnamed(b) || areaOf([b]) - areaOf([a]),
    )) {
      const track =
        this.#open.find((open) => this.#hasCause(open, finding, shown.get(open) ?? [])) ??
        this.#begin(layer, finding);
      shown.set(track, [...(shown.get(track) ?? []), finding]);
    }
    for (const [track, its] of shown) this.#extend(track, layer, its);
    return [...shown.keys()];
  }

  /** Makes stored incidents the present state of theirs. */
  adopt(stored: readonly Incident[]): void {
    for (const incident of stored) {
      const track = this.#open.find(
        ({ incident: { id, kind } }) => id === incident.id && kind === incident.kind,
      );
      if (track) track.incident = incident;
      this.#lastId = Math.max(this.#lastId, incident.id);
    }
  }

  /** A layer that cannot be judged does not show that anything has ended. */
  #advance(isBlind: boolean): void {
    this.now++;
    if (isBlind)
      for (const track of this.#open)
        if (track.incident.kind !== "unjudged") track.latest = Math.min(track.latest + 1, this.now - 1);
    this.#open = this.#open.filter(({ latest }) => this.now - latest <= GAP_LAYERS.incident + 1);
  }

  #begin(layer: number, finding: FrameFinding): TrackedIncident {
    const incident: Incident = {
      id: this.#nextId(),
      kind: finding.kind,
      firstLayer: layer,
      lastLayer: layer,
      parts: finding.defect?.parts ?? [],
      box: finding.defect?.box ?? null,
      peakAreaMm2: 0,
      action: "continue",
      reason: "",
      suggestion: "",
    };
    const track: TrackedIncident = {
      incident,
      findings: [finding],
      latest: -Infinity,
      told: 0,
      toldAreaMm2: 0,
      ...this.#newSpell(),
    };
    this.#open.push(track);
    return track;
  }

  #newSpell(): Pick<TrackedIncident, "since" | "layers" | "grossLayers" | "areasMm2" | "stuck"> {
    return { since: this.now, layers: 0, grossLayers: 0, areasMm2: [], stuck: false };
  }

  #extend(track: TrackedIncident, layer: number, findings: FrameFinding[]): void {
    if (this.now - track.latest > GAP_LAYERS.evidence + 1) Object.assign(track, this.#newSpell());
    const areaMm2 = areaOf(findings);
    if (track.latest < this.now) {
      track.layers++;
      track.grossLayers = findings.some(({ gross }) => gross) ? track.grossLayers + 1 : 0;
      track.areasMm2 = [...track.areasMm2.slice(1 - TREND_LAYERS), areaMm2];
    }
    Object.assign(track, { findings, latest: this.now });
    const { incident } = track;
    const defects = findings.flatMap(({ defect }) => defect ?? []);
    track.incident = {
      ...incident,
      lastLayer: layer,
      parts: [...new Set([incident, ...defects].flatMap(({ parts }) => parts))].sort((a, b) => a - b),
      box: defects.reduce((box, defect) => hull(box ?? defect.box, defect.box), incident.box),
      peakAreaMm2: Math.max(incident.peakAreaMm2, areaMm2),
    };
  }

  /** Whether a finding has the cause of an open incident, of which this frame already shows what is `beside` it. */
  #hasCause(
    { incident, findings, latest }: TrackedIncident,
    { kind, defect }: FrameFinding,
    beside: FrameFinding[],
  ): boolean {
    if (!defect || !incident.box) return kind === incident.kind;
    const isOngoing = this.now - latest <= GAP_LAYERS.evidence + 1 || latest === -Infinity;
    const isThere = findings.some((earlier) => meet(earlier.defect!.box, defect.box));
    // An anomaly in the place where a named defect has just been seen belongs to that defect's incident.
    if (kind === "anomaly" && DISTURB_POWDER.includes(incident.kind)) return isOngoing && isThere;
    if (kind !== incident.kind) return false;
    // These have one cause wherever they show: the dose, the recoater's drive or the gas flow.
    if (kind === "short-feed" || kind === "hopping" || kind === "spatter")
      return isOngoing || meet(incident.box, defect.box);
    // A nick in the blade marks its whole lane, though the mark may fade here and there.
    if (kind === "streak")
      return isOngoing
        ? meetAlong(this.acrossStroke, incident.box, defect.box)
        : meet(incident.box, defect.box);
    if (kind === "debris") return isThere;
    if (kind === "anomaly") return meet(incident.box, defect.box);
    if (incident.parts.length + defect.parts.length > 0)
      return incident.parts.some((id) => defect.parts.includes(id));
    if (kind === "deviation") return isThere;
    return (
      meet(incident.box, defect.box) ||
      beside.some((other) => meet(other.defect!.box, defect.box, SAME_PART_MM))
    );
  }
}

function isUnnamed({ kind }: FrameFinding): number {
  return Number(kind === "anomaly");
}

export function areaOf(findings: readonly FrameFinding[]): number {
  return sumBy(findings, ({ defect }) => defect?.areaMm2 ?? 0);
}

export function meetAlong(axis: 0 | 1, a: Box, b: Box, reachMm = SAME_PLACE_MM): boolean {
  return a[0][axis] <= b[1][axis] + reachMm && b[0][axis] <= a[1][axis] + reachMm;
}

function meet(a: Box, b: Box, reachMm?: number): boolean {
  return meetAlong(0, a, b, reachMm) && meetAlong(1, a, b, reachMm);
}

function hull([minA, maxA]: Box, [minB, maxB]: Box): Box {
  return [
    [Math.min(minA[0], minB[0]), Math.min(minA[1], minB[1])],
    [Math.max(maxA[0], maxB[0]), Math.max(maxA[1], maxB[1])],
  ];
}
