import { ACTIONS, few, plural } from "@bedtwin/scene";
import type { Incident } from "../result.ts";
import { heightNote } from "./heights.ts";
import { countLayers, firstWatched, type History, type PartHistory, rangesOf } from "./history.ts";
import { kindName, layerRange, range } from "./words.ts";

/** Worst first. A part takes the worst that applies. */
export const GRADES = ["reject", "incomplete", "review", "unverified", "good"] as const;
export type PartGrade = (typeof GRADES)[number];

/** A policy may keep quiet about a defect, but one that stays on a part for this many layers is still reported. */
export const LASTING_LAYERS = 3;

export interface PartVerdict {
  id: number;
  name: string;
  verdict: PartGrade;
  /** Every ground for it, in sentences. */
  reason: string;
  layersMeasured: number;
  /** The ids of the incidents that count against it. */
  incidents: number[];
}

type Ground = [grade: PartGrade, sentence: string];

export function judgePart(part: PartHistory, history: History): PartVerdict {
  const touching = history.incidents.filter(({ parts }) => parts.includes(part.id));
  const standing = touching
    .filter(
      (incident) => layersOf(incident, part).length >= (incident.action === "continue" ? LASTING_LAYERS : 1),
    )
    .sort((a, b) => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action));
  const excluded = exclusionOf(part, history);
  const grounds = [
    ...excluded,
    ...(excluded.length > 0 ? [] : unfinished(part, history)),
    ...defectsOf(part, standing, history),
    ...unseen(part, history),
  ].sort(([a], [b]) => GRADES.indexOf(a) - GRADES.indexOf(b));
  if (grounds.length === 0) {
    const looked = history.phases.length === 1 ? ", after exposure only" : "";
    const passing =
      touching.length > 0 ? ` ${plural(touching.length, "passing finding")} cleared or raised no alarm.` : "";
    grounds.push(["good", `Every layer was judged${looked}, and no fault stayed on it.${passing}`]);
  }
  return {
    id: part.id,
    name: part.name,
    verdict: grounds[0][0],
    reason: grounds.map(([, sentence]) => sentence).join(" "),
    layersMeasured: part.measured.layers.length,
    incidents: standing.map(({ id }) => id),
  };
}

function exclusionOf({ id }: PartHistory, history: History): Ground[] {
  const layer = history.actions.find(({ action, part }) => action === "exclude-part" && part === id)?.layer;
  if (layer !== undefined)
    return [["reject", `The operator excluded it at layer ${layer}${heightNote(history, layer)}.`]];
  return history.build.printer.excluded.includes(id) ? [["reject", "The operator excluded it."]] : [];
}

function defectsOf(
  part: PartHistory,
  standing: Incident[],
  { stoppedBy, lateAlarms, build }: History,
): Ground[] {
  const grounds: Ground[] = [];
  if (stoppedBy?.parts.includes(part.id)) {
    const how = build.outcome === "crashed" ? "probably jammed the recoater" : "stopped the build";
    grounds.push(["review", `This part ${how} (incident ${stoppedBy.id}).`]);
  }
  const describe = (incident: Incident): string => {
    const layers = layersOf(incident, part);
    const span = layerRange({ firstLayer: layers[0], lastLayer: layers.at(-1)! });
    return `${kindName(incident.kind).toLowerCase()} in ${span} (incident ${incident.id}${incident.action === "pause" ? ", which called for a pause" : ""})`;
  };
  if (standing.length > 0) {
    const isLost = standing.some(({ kind, action }) => kind === "deviation" && action === "pause");
    grounds.push([isLost ? "reject" : "review", `It shows ${few(standing.map(describe), 3)}.`]);
  }
  const late = lateAlarms.find(({ parts }) => parts.includes(part.id));
  if (late) grounds.push(["review", `A late frame of layer ${late.layer} raised an alarm: ${late.reason}`]);
  return grounds;
}

/** A part is known to be finished once the whole job is, or once a later layer's reference no longer holds it. */
function unfinished({ measured }: PartHistory, history: History): Ground[] {
  const { outcome, live, lastLayer, job } = history.build;
  if (outcome === "completed" && !job.plannedLayerCount) return [];
  if (history.lastReferenced > (measured.layers.at(-1) ?? Infinity)) return [];
  const ended = outcome === "completed" ? "The build was cut short" : outcome && `The build ${outcome}`;
  const how = ended ?? (live ? "The build is still running," : "The record ends");
  const at = `layer ${lastLayer}${heightNote(history, lastLayer)}`;
  return [[ended ? "incomplete" : "unverified", `${how} at ${at}, before the part was seen to be finished.`]];
}

/** What keeps any layer, up to the one above the part's last, from counting as seen and compared. */
function unseen({ id, measured }: PartHistory, history: History): Ground[] {
  const lastMeasured = measured.layers.at(-1);
  const top = lastMeasured === undefined ? history.layers : lastMeasured + 1;
  const reaching = <Range extends { firstLayer: number }>(ranges: Range[]): Range[] =>
    ranges.filter(({ firstLayer }) => firstLayer <= top);
  const first = firstWatched(history);
  const [blind, bare, faint] = [
    history.unjudged
      .filter(({ lastLayer }) => lastLayer >= first)
      .map(({ firstLayer, lastLayer }) => ({ firstLayer: Math.max(first, firstLayer), lastLayer })),
    rangesOf(history.unreferenced),
    rangesOf(history.lowContrast),
  ].map(reaching);
  const list = (ranges: typeof blind): string =>
    few(
      ranges.map((each) => range(each.firstLayer, each.lastLayer)),
      3,
    );
  const layers = (ranges: typeof blind): string =>
    `${countLayers(ranges) > 1 ? "layers" : "layer"} ${list(ranges)}`;
  const bump = history.incidents.find(({ kind, firstLayer }) => kind === "camera-moved" && firstLayer < top);
  return [
    first > 1 && `The recording begins at layer ${first}.`,
    blind.length > 0 && `${plural(countLayers(blind), "layer")} could not be judged: ${list(blind)}.`,
    lastMeasured === undefined && "No layer of it was measured against a reference.",
    lastMeasured !== undefined && bare.length > 0 && `There was no reference for ${layers(bare)}.`,
    countLayers(faint) >= LASTING_LAYERS &&
      `The powder's grain did not show in ${layers(faint)}, as behind a fogged window, so a streak may not have shown either.`,
    history.partsInZones.has(id) && "Some of it lies in a zone that a reviewer marked to ignore.",
    bump && `The camera moved at layer ${bump.firstLayer} (incident ${bump.id}).`,
    history.setups.some(({ model }) => model.only === "metal") &&
      "It was judged by a model that does not look for surface defects.",
  ].flatMap((sentence): Ground[] => (sentence ? [["unverified", sentence]] : []));
}

/** Those in which an incident lay on the part, and no recoat cleared it. */
function layersOf({ kind, firstLayer, lastLayer }: Incident, { marked }: PartHistory): number[] {
  const [ofKind, layers] = [marked.get(kind), [] as number[]];
  for (let layer = firstLayer; ofKind && layer <= lastLayer; layer++)
    if (ofKind.has(layer)) layers.push(layer);
  return layers;
}
