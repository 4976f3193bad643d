import type { DefectKind, Moment } from "@bedtwin/scene";
import { useState } from "react";
import type { BuildReview, ReviewRequest } from "../../server/review/api.ts";
import { paintedPolygons, type Stroke } from "../brush/strokes.ts";
import { StoredValue, useStoredValue } from "../data/stored-value.ts";
import type { ShownFrame } from "./use-frame.ts";
import type { Reviewer } from "./use-reviewer.ts";

export type Tool = "move" | "box" | "brush" | "eraser";
export type Marking = "missed" | "metal" | "powder" | "zone";

interface Draft {
  /** The build and the moment that it was drawn on. */
  run: BuildReview["run"];
  moment: Moment;
  strokes: Stroke[];
  polygons: number[][];
}

interface Choices {
  marking: Marking;
  kind: DefectKind;
}

const storedDrafts = new StoredValue<Draft[]>(sessionStorage, "review-marks", []);
const storedChoices = new StoredValue<Choices>(sessionStorage, "review-marking", {
  marking: "missed",
  kind: "anomaly",
});

/** The mark that is being drawn on a frame, and what it will be saved as. */
export interface Marker extends Choices, Pick<Draft, "strokes" | "polygons"> {
  /** The build's other frames that have a mark which is not saved yet. */
  unsaved: Moment[];
  tool: Tool;
  setTool(tool: Tool): void;
  choose(choices: Partial<Choices>): void;
  isAboutMetal: boolean;
  /** Why no such mark can be saved on this frame. */
  obstacle?: string;
  addStroke(stroke: Stroke): void;
  dropStroke(): void;
  clear(): void;
  save(): void;
}

export function useMarker(build: BuildReview, reviewer: Reviewer, { marks, isCurrent }: ShownFrame): Marker {
  const [tool, setTool] = useState<Tool>("move");
  const [drafts, { marking, kind }] = [useStoredValue(storedDrafts), useStoredValue(storedChoices)];
  const moment = marks?.moment;
  const { run } = build;
  const draft = drafts.find(
    (each) => each.run === run && JSON.stringify(each.moment) === JSON.stringify(moment),
  );
  const others = drafts.filter((each) => each !== draft);
  const { strokes = [], polygons = [] } = draft ?? {};
  const draw = (all: Stroke[]): void =>
    storedDrafts.set(
      moment && all.length > 0
        ? [...others, { run, moment, strokes: all, polygons: polygonsOf(all) }]
        : others,
    );
  const isAboutMetal = marking === "metal" || marking === "powder";
  const obstacle =
    isAboutMetal && moment?.phase === "recoat" ? "Metal is marked on the frame after exposure." : undefined;
  const save = (): void => {
    if (!moment || !isCurrent || obstacle || polygons.length === 0) return;
    const requests: Record<Marking, ReviewRequest> = {
      missed: { type: "missed", moment, kind, polygons },
      metal: { type: "metal", moment, polygons, isMetal: true },
      powder: { type: "metal", moment, polygons, isMetal: false },
      zone: { type: "zone", polygons },
    };
    if (reviewer.send(requests[marking])) draw([]);
  };
  return {
    tool,
    setTool,
    marking,
    kind,
    choose(choices) {
      storedChoices.set({ marking, kind, ...choices });
      if (tool === "move") setTool("brush");
    },
    isAboutMetal,
    obstacle,
    strokes,
    polygons,
    unsaved: others.filter((each) => each.run === run).map((each) => each.moment),
    addStroke: (stroke) => draw([...strokes, stroke]),
    dropStroke: () => draw(strokes.slice(0, -1)),
    clear: () => draw([]),
    save,
  };
}

/** Only the painted region is traced, so a small mark on a large bed keeps every pixel. */
function polygonsOf(strokes: Stroke[]): number[][] {
  if (strokes.length === 0) return [];
  if (strokes.length === 1 && strokes[0].radius === 0) return [strokes[0].points];
  const margin = Math.ceil(Math.max(...strokes.map(({ radius }) => radius))) + 1;
  const all = strokes.flatMap(({ points }) => points);
  const axes = [0, 1].map((axis) => all.filter((_, at) => at % 2 === axis));
  const origin = axes.map((values) => Math.min(...values) - margin);
  const [width, height] = axes.map((values, axis) => Math.max(...values) + margin - origin[axis]);
  const moved = (points: number[], sign: number): number[] =>
    points.map((value, at) => value + sign * origin[at % 2]);
  const local = strokes.map((stroke) => ({ ...stroke, points: moved(stroke.points, -1) }));
  return paintedPolygons(local, width, height).map((polygon) => moved(polygon, 1));
}
