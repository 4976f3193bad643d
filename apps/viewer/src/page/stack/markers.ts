import type { Box, Grid } from "@bedtwin/scene";
import type { EventGrade, LayerRange, Polygon, IncidentMarker, Truth } from "../../server/api.ts";
import { severity } from "../data/timeline-rows.ts";
import { FINDING_COLOUR } from "../materials.ts";
import { describeEvent, EVENT_GRADES } from "../truth.tsx";
import { ACTIONS, kindName, layersText } from "../words.ts";
import { onBed } from "./prism.ts";

/** More would hide the build, and slow every frame. */
export const MAX_MARKERS = 60;
const TRUTH_ORDER: EventGrade[] = ["miss", "false", "hit", "faint"];

/** An incident or a true event, where it lies in the stack. */
export interface Marker extends LayerRange {
  key: string;
  name: string;
  title: string;
  /** Where clicking its name goes. */
  layer: number;
  parts: number[];
  outline: Polygon[];
  box: Box;
  colour: string;
  action?: IncidentMarker["action"];
  grade?: EventGrade;
}

/** The gravest and then the longest, first. With `part`, only those that touched it. */
export function spotMarkers(spots: IncidentMarker[], grid: Grid, part?: number): Marker[] {
  const lengthOf = ({ firstLayer, lastLayer }: IncidentMarker): number => lastLayer - firstLayer;
  return spots
    .filter(({ parts, outline }) => outline.length > 0 && (part === undefined || parts.includes(part)))
    .toSorted(
      (a, b) =>
        severity(b.action) - severity(a.action) || lengthOf(b) - lengthOf(a) || scatter(a) - scatter(b),
    )
    .slice(0, MAX_MARKERS)
    .map((spot) => ({
      ...spot,
      key: `incident ${spot.id}`,
      name: `${kindName(spot.kind)} #${spot.id}`,
      title: `Incident ${spot.id}: ${kindName(spot.kind)}, ${layersText(spot)}: ${ACTIONS[spot.action].toLowerCase()}`,
      layer: spot.firstLayer,
      box: largestBox(spot.outline, grid),
      colour: FINDING_COLOUR,
    }));
}

/** Misses first. A fault of the camera has no place in the build. */
export function truthMarkers({ events }: Truth, { height, mmPerPx }: Grid, part?: number): Marker[] {
  return TRUTH_ORDER.flatMap((grade) =>
    events.filter((event) => event.grade === grade).toSorted((a, b) => scatter(a) - scatter(b)),
  )
    .filter((event) => part === undefined || event.part === part)
    .slice(0, MAX_MARKERS)
    .map((event, at) => {
      const [[left, front], [right, back]] = event.box.map(([x, y]) => [x / mmPerPx, height - y / mmPerPx]);
      return {
        ...event,
        key: `event ${at}`,
        name: kindName(event.kind),
        title: describeEvent(event),
        layer: event.caughtLayer ?? event.firstLayer,
        parts: event.part === null ? [] : [event.part],
        outline: [[[left, front, right, front, right, back, left, back]]],
        colour: EVENT_GRADES[event.grade].colour,
      };
    });
}

/** An order that draws on every height alike, so that those of equal rank that are marked are not all at the bottom. */
function scatter({ firstLayer }: LayerRange): number {
  return Math.abs(1e4 * Math.sin(firstLayer)) % 1;
}

/** The middle of several pieces may lie on none of them. */
function largestBox(outline: Polygon[], grid: Grid): Box {
  const areaOf = ([[left, front], [right, back]]: Box): number => (right - left) * (back - front);
  return outline.map((piece) => boxOf(piece, grid)).reduce((a, b) => (areaOf(b) > areaOf(a) ? b : a));
}

function boxOf([outer]: Polygon, grid: Grid): Box {
  const corners = onBed(outer, grid);
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  return [
    [Math.min(...xs), Math.min(...ys)],
    [Math.max(...xs), Math.max(...ys)],
  ];
}
