import { ACTIONS, few, number, plural } from "@bedtwin/scene";
import type { Incident } from "../result.ts";
import { countLayers, heightMm, type History, type PartHistory } from "./history.ts";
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

export function judgePart(part: PartHistory, history: History): PartVerdict {
  const { build, phases, actions } = history;
  const grounds: [PartGrade, string][] = [];
  const at = (layer: number): string => `layer ${layer} (${number(heightMm(history, layer), 2)} mm)`;

  const isExcluded = build.printer.excluded.includes(part.id);
  const exclusion = actions.find((action) => action.action === "exclude-part" && action.part === part.id);
  if (exclusion) grounds.push(["reject", `The operator excluded it at ${at(exclusion.layer)}.`]);
  else if (isExcluded) grounds.push(["reject", "The operator excluded it."]);

  const touching = history.incidents.filter(({ parts }) => parts.includes(part.id));
  const layersOf = ({ kind, firstLayer, lastLayer }: Incident): number[] => {
    const [marked, layers] = [part.marked.get(kind), [] as number[]];
    for (let layer = firstLayer; marked && layer <= lastLayer; layer++)
      if (marked.has(layer)) layers.push(layer);
    return layers;
  };
  const standing = touching
    .filter((incident) => layersOf(incident).length >= (incident.action === "continue" ? LASTING_LAYERS : 1))
    .sort((a, b) => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action));
  const describe = (incident: Incident): string => {
    const layers = layersOf(incident);
    const span = layerRange({ firstLayer: layers[0], lastLayer: layers.at(-1)! });
    return `${kindName(incident.kind).toLowerCase()} in ${span} (incident ${incident.id}${incident.action === "pause" ? ", which called for a pause" : ""})`;
  };
  if (standing.length > 0) {
    const isLost = standing.some(({ kind, action }) => kind === "deviation" && action === "pause");
    grounds.push([isLost ? "reject" : "review", `It shows ${few(standing.map(describe), 3)}.`]);
  }
  const late = history.lateAlarms.find(({ parts }) => parts.includes(part.id));
  if (late) grounds.push(["review", `A late frame of layer ${late.layer} raised an alarm: ${late.reason}`]);

  // Its top is known only where a later layer was judged and no longer had it.
  const lastMeasured = part.measured.layers.at(-1);
  const isTopSeen = history.parts.some(
    ({ measured }) => (measured.layers.at(-1) ?? 0) > (lastMeasured ?? Infinity),
  );
  const gap = history.unjudged.find(
    ({ firstLayer, lastLayer }) => firstLayer <= lastMeasured! + 1 && lastLayer > lastMeasured!,
  );
  const mayGoOn = !isTopSeen || gap?.lastLayer === history.layers;
  if (build.outcome !== "completed" && mayGoOn && !exclusion && !isExcluded) {
    const how = build.outcome
      ? `The build ${build.outcome}`
      : build.live
        ? "The build is still running,"
        : "The record ends";
    grounds.push([
      build.outcome ? "incomplete" : "unverified",
      `${how} at ${at(build.lastLayer)}, before the part was seen to be finished.`,
    ]);
  }

  const top = lastMeasured === undefined ? history.layers : lastMeasured + 1;
  const blind = history.unjudged.filter(({ firstLayer }) => firstLayer <= top);
  if (blind.length > 0) {
    grounds.push([
      "unverified",
      `${plural(countLayers(blind), "layer")} could not be judged: ${few(
        blind.map((each) => range(each.firstLayer, each.lastLayer)),
        3,
      )}.`,
    ]);
  }
  // The layers below a part's first may hold only its supports.
  const bare = history.unreferenced.filter((layer) => layer > part.measured.layers[0] && layer <= top);
  if (bare.length > 0) grounds.push(["unverified", `There was no reference for layer ${few(bare, 3)}.`]);
  const bump = history.incidents.find(({ kind, firstLayer }) => kind === "camera-moved" && firstLayer < top);
  if (bump)
    grounds.push(["unverified", `The camera moved at layer ${bump.firstLayer} (incident ${bump.id}).`]);
  if (lastMeasured === undefined) {
    grounds.push(["unverified", "No layer of it was measured against a reference."]);
  }
  if (history.setups.some(({ model }) => model.only === "metal"))
    grounds.push(["unverified", "It was judged by a model that does not look for surface defects."]);

  grounds.sort(([a], [b]) => GRADES.indexOf(a) - GRADES.indexOf(b));
  if (grounds.length === 0) {
    const looked = phases.length === 1 ? ", after exposure only" : "";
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
