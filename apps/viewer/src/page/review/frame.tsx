import type { DefectKind, Phase } from "@bedtwin/scene";
import { type ReactNode, useState } from "react";
import type { PhotoView } from "../../server/api.ts";
import type { BuildReview, FrameMarks, ReviewIncident, ReviewRequest } from "../../server/review/api.ts";
import { Brush, PaintedZones } from "../brush/brush.tsx";
import { paintedPolygons, type Stroke } from "../brush/strokes.ts";
import { useServer } from "../data/use-server.ts";
import { type Zoom, zoomOnto } from "../frame/zoom.ts";
import { Zoomable } from "../frame/zoomable.tsx";
import { kindName, PHASES } from "../words.ts";
import { BoxTool } from "./box-tool.tsx";
import { Marks } from "./marks.tsx";
import type { Reviewer } from "./use-reviewer.ts";

/** With no attempt, the last. */
export interface FrameChoice {
  layer: number;
  phase: Phase;
  attempt?: number;
}

const MARKINGS = {
  missed: "A missed defect",
  metal: "Metal that the mask lacks",
  powder: "Powder that the mask has",
  zone: "A zone to ignore from now on",
};
type Marking = keyof typeof MARKINGS;

const TOOLS = { move: "Move", box: "Box", brush: "Brush", eraser: "Eraser" };
/** In pixels of the screen, so zooming in gives a finer brush. */
const BRUSH_RADIUS = 12;

interface Props {
  build: BuildReview;
  reviewer: Reviewer;
  frame: FrameChoice;
  incident?: ReviewIncident;
  isMarked: boolean;
  onBrowse(to: Partial<FrameChoice>): void;
  onMarked(isMarked: boolean): void;
}

/** One frame with what the monitor and reviewers marked on it, and the tools to mark more. */
export function ReviewFrame({
  build,
  reviewer,
  frame,
  incident,
  isMarked,
  onBrowse,
  onMarked,
}: Props): ReactNode {
  const { id, grid, revision, kinds, firstLayer, lastLayer, phases } = build;
  const query = `layer=${frame.layer}&phase=${frame.phase}${frame.attempt ? `&attempt=${frame.attempt}` : ""}`;
  const { marks, photo, problem } = useFrame(id, query, revision);
  const [tool, setTool] = useState<string>("move");
  const [marking, setMarking] = useState<Marking>("missed");
  const [kind, setKind] = useState<DefectKind>("anomaly");
  const [draft, setDraft] = useState<{ query: string; strokes: Stroke[]; polygons: number[][] }>();
  const [zoomed, setZoomed] = useState<{ incident?: number; zoom?: Zoom }>();

  const { strokes = [], polygons = [] } = draft?.query === query ? draft : {};
  const addStroke = (stroke: Stroke): void => {
    const all = [...strokes, stroke];
    // A lone box keeps its exact corners.
    const isBox = all.length === 1 && stroke.radius === 0;
    setDraft({
      query,
      strokes: all,
      polygons: isBox ? [stroke.points] : paintedPolygons(all, grid.width, grid.height),
    });
  };
  const save = ({ moment }: FrameMarks): void => {
    const requests: Record<Marking, ReviewRequest> = {
      missed: { type: "missed", moment, kind, polygons },
      metal: { type: "metal", moment, polygons, isMetal: true },
      powder: { type: "metal", moment, polygons, isMetal: false },
      zone: { type: "zone", polygons },
    };
    if (reviewer.send(requests[marking])) setDraft(undefined);
  };
  const [left, front, right, back] = incident?.box?.flat().map((mm) => mm / grid.mmPerPx) ?? [];
  const ontoIncident = incident?.box
    ? zoomOnto(grid, [left, grid.height - back, right, grid.height - front])
    : undefined;
  const isAboutMetal = marking === "metal" || marking === "powder";

  return (
    <section className="review-frame">
      <div className="row">
        <label className="row muted">
          Layer
          <input
            type="range"
            min={firstLayer}
            max={lastLayer}
            value={frame.layer}
            onChange={({ target }) => onBrowse({ layer: target.valueAsNumber })}
          />
        </label>
        <b>{frame.layer}</b>
        <span className="choice">
          {phases.map((phase) => (
            <button key={phase} aria-pressed={phase === frame.phase} onClick={() => onBrowse({ phase })}>
              {PHASES[phase]}
            </button>
          ))}
        </span>
        {marks && marks.moment.attempt > 1 && <span className="muted">Stroke {marks.moment.attempt}</span>}
        <button aria-pressed={isMarked} onClick={() => onMarked(!isMarked)}>
          Outlines
        </button>
        <span className="muted" role="status">
          {problem}
        </span>
      </div>
      <Zoomable
        {...grid}
        url={photo ? `data:image/jpeg;base64,${photo.jpeg}` : undefined}
        label={`Layer ${frame.layer}, ${PHASES[frame.phase].toLowerCase()}`}
        zoom={zoomed && zoomed.incident === incident?.id ? zoomed.zoom : ontoIncident}
        onZoom={(zoom) => setZoomed({ incident: incident?.id, zoom })}
      >
        {({ unit }) => (
          <>
            {marks && isMarked && (
              <Marks {...{ marks, unit }} incident={incident?.id} showsMetal={isAboutMetal} />
            )}
            <PaintedZones polygons={polygons} />
            {tool === "box" && <BoxTool width={grid.width} height={grid.height} onStroke={addStroke} />}
            {(tool === "brush" || tool === "eraser") && (
              <Brush
                {...grid}
                radius={BRUSH_RADIUS * unit}
                isErasing={tool === "eraser"}
                onStroke={addStroke}
              />
            )}
          </>
        )}
      </Zoomable>
      <div className="row">
        <span className="choice">
          {Object.entries(TOOLS).map(([name, label]) => (
            <button key={name} aria-pressed={name === tool} onClick={() => setTool(name)}>
              {label}
            </button>
          ))}
        </span>
        <select
          aria-label="What you mark"
          value={marking}
          onChange={({ target }) => setMarking(target.value as Marking)}
        >
          {Object.entries(MARKINGS).map(([name, label]) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
        {marking === "missed" && (
          <select
            aria-label="Kind of defect"
            value={kind}
            onChange={({ target }) => setKind(target.value as DefectKind)}
          >
            {kinds.map((each) => (
              <option key={each} value={each}>
                {kindName(each)}
              </option>
            ))}
          </select>
        )}
        <button
          className="primary"
          disabled={!marks || polygons.length === 0 || (isAboutMetal && frame.phase !== "exposure")}
          onClick={() => save(marks!)}
        >
          Save mark
        </button>
        <button disabled={strokes.length === 0} onClick={() => setDraft(undefined)}>
          Clear
        </button>
        {isAboutMetal && frame.phase !== "exposure" && (
          <span className="muted">Metal is marked after exposure.</span>
        )}
      </div>
    </section>
  );
}

/** Only the very frame is shown, never a neighbour in its place. The picture stays while its marks are read again. */
function useFrame(
  id: number,
  query: string,
  revision: number,
): { marks?: FrameMarks; photo?: PhotoView | null; problem?: string } {
  const marks = useServer<FrameMarks>(`review/${id}/marks?${query}&revision=${revision}`);
  const first = useServer<FrameMarks>(`review/${id}/marks?${query}`).value;
  const kept = useServer<PhotoView | null>(`review/${id}/photo?${query}`);
  const { layer, phase, attempt } = first?.moment ?? {};
  const isRedrawn = first?.picture === "redrawable";
  const redrawn = useServer<PhotoView>(
    isRedrawn ? `builds/${id}/layers/${layer}/redrawn?phase=${phase}&attempt=${attempt}` : null,
  );
  const photo = kept.value ?? redrawn.value;
  const lack = isRedrawn ? "Drawing this frame again…" : "The store has no picture of this frame.";
  const problem = marks.error ?? redrawn.error ?? (first && !photo && kept.value === null ? lack : undefined);
  return { marks: marks.value, photo, problem };
}
