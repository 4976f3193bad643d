import { type Grid, type Phase, SpanReader } from "@bedtwin/scene";
import type { FrameFinding } from "../measure/finding.ts";
import { areaOf, type IncidentTracker, meetAlong, type TrackedIncident } from "./incidents.ts";
import type { Evidence } from "./policy/rule.ts";

/** The online-monitoring paper cuts a bed of 250 mm into 28 by 28 patches. */
const PATCH_MM = 250 / 28;
/** A trend takes this many sightings, and must have added this much. */
const GROWTH = { layers: 4, times: 1.5, mm2: 2 };

/** What lifted metal has done to the blade, mildest first. */
const HARM = { none: 0, nick: 1, jolt: 2 };

/** `patches` counts the whole frame's findings of this kind. */
export function evidenceOf(
  track: TrackedIncident,
  phase: Phase,
  harm: number,
  patches: number,
  usual: boolean,
): Evidence {
  const { findings, layers, grossLayers, stuck } = track;
  return {
    phase,
    layers,
    grossLayers,
    stuck,
    patches,
    usual,
    areaMm2: areaOf(findings),
    confidence: Math.max(...findings.map(({ defect }) => defect?.confidence ?? 1)),
    onPart: findings.some(({ defect }) => defect !== undefined && defect.parts.length > 0),
    growing: isGrowing(track.areasMm2),
    bladeHit: harm > HARM.none,
  };
}

/** Of all pairs of sightings, the later must nearly always be the larger: a defect that flickers has no trend. */
function isGrowing(areas: readonly number[]): boolean {
  if (areas.length < GROWTH.layers || areas.at(-1)! < GROWTH.times * areas[0] + GROWTH.mm2) return false;
  const rises = areas.flatMap((area, at) => areas.slice(0, at).map((earlier) => area > earlier));
  return rises.filter(Boolean).length >= 0.85 * rises.length;
}

/** Looks for a jolt, or a streak in the lane of lifted metal, that began in this layer or the one before. */
export function recentBladeHarm(
  lifted: TrackedIncident,
  { now, open, acrossStroke }: IncidentTracker,
): number {
  if (lifted.incident.kind !== "super-elevation") return HARM.none;
  // What the very first layer shows may be old.
  const fresh = open.filter(({ since }) => since > 1 && since >= now - 1).flatMap(({ findings }) => findings);
  if (fresh.some(({ kind }) => kind === "hopping")) return HARM.jolt;
  const isInLane = ({ kind, defect }: FrameFinding): boolean =>
    kind === "streak" && meetAlong(acrossStroke, defect!.box, lifted.incident.box!);
  return fresh.some(isInLane) ? HARM.nick : HARM.none;
}

/** How many patches each kind touches. */
export function patchesByKind(findings: readonly FrameFinding[], { mmPerPx }: Grid): Map<string, number> {
  const touched = new Map<string, Set<number>>();
  const patchOf = (pixel: number): number => Math.floor(((pixel + 0.5) * mmPerPx) / PATCH_MM);
  for (const { kind, defect } of findings) {
    if (!defect) continue;
    const patches = touched.get(kind) ?? new Set();
    touched.set(kind, patches);
    for (const run = new SpanReader(defect.spans); run.next();) {
      const [row, last] = [patchOf(run.row), patchOf(run.end - 1)];
      for (let column = patchOf(run.start); column <= last; column++) patches.add(row * 0x1000 + column);
    }
  }
  return new Map([...touched].map(([kind, { size }]) => [kind, size]));
}
