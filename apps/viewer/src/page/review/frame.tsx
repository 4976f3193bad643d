import { type CSSProperties, type ReactNode, useState } from "react";
import type { BuildReview, ReviewIncident } from "../../server/review/api.ts";
import { Brush, PaintedZones } from "../brush/brush.tsx";
import { clamp } from "../clamp.ts";
import { type Zoom, zoomOnto } from "../frame/zoom.ts";
import { Zoomable } from "../frame/zoomable.tsx";
import { PHASES } from "../words.ts";
import { BoxTool } from "./box-tool.tsx";
import { Marks } from "./marks.tsx";
import { useContrast } from "./use-contrast.ts";
import type { FrameChoice, ShownFrame } from "./use-frame.ts";
import type { Marker } from "./use-marker.ts";

/** In pixels of the screen, so zooming in gives a finer brush. */
const BRUSH_RADIUS = 12;

export interface Display {
  outlines: boolean;
  contrast: boolean;
}

interface Props {
  build: BuildReview;
  frame: FrameChoice;
  shown: ShownFrame;
  incident?: ReviewIncident;
  marker: Marker;
  display: Display;
  onBrowse(to: Partial<FrameChoice>): void;
  onToggle(name: keyof Display): void;
}

/** One frame with what the monitor and reviewers marked on it, to be drawn on. */
export function ReviewFrame(props: Props): ReactNode {
  const { build, frame, shown, incident, marker, display, onBrowse, onToggle } = props;
  const { grid, firstLayer, lastLayer, phases } = build;
  const { marks, url, problem, isCurrent } = shown;
  const { tool, addStroke } = marker;
  const [zoomed, setZoomed] = useState<{ incident?: number; zoom?: Zoom }>();
  const [left, front, right, back] = incident?.box?.flat().map((mm) => mm / grid.mmPerPx) ?? [];
  const ontoIncident = incident?.box
    ? zoomOnto(grid, [left, grid.height - back, right, grid.height - front])
    : undefined;
  const zoom = zoomed && zoomed.incident === incident?.id ? zoomed.zoom : ontoIncident;
  const filter = useContrast(display.contrast ? url : undefined, zoom && regionOf(zoom));

  return (
    <section className="review-frame" aria-busy={!isCurrent} style={{ "--filter": filter } as CSSProperties}>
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
        <button aria-pressed={display.outlines} onClick={() => onToggle("outlines")}>
          Outlines <kbd>O</kbd>
        </button>
        <button aria-pressed={display.contrast} onClick={() => onToggle("contrast")}>
          Contrast <kbd>K</kbd>
        </button>
      </div>
      <Zoomable
        {...grid}
        url={url}
        label={`Layer ${frame.layer}, ${PHASES[frame.phase].toLowerCase()}`}
        zoom={zoom}
        onZoom={(to) => setZoomed({ incident: incident?.id, zoom: to })}
      >
        {(seen) => (
          <>
            {marks && display.outlines && (
              <Marks {...{ marks, seen }} incident={incident?.id} showsMetal={marker.isAboutMetal} />
            )}
            <PaintedZones polygons={marker.polygons} />
            {tool === "box" && <BoxTool width={grid.width} height={grid.height} onStroke={addStroke} />}
            {(tool === "brush" || tool === "eraser") && (
              <Brush
                {...grid}
                radius={BRUSH_RADIUS * seen.unit}
                isErasing={tool === "eraser"}
                onStroke={addStroke}
              />
            )}
          </>
        )}
      </Zoomable>
      <p className="frame-note">
        {problem ??
          (marks && marks.moment.attempt > 1 ? `Stroke ${marks.moment.attempt} of the recoater` : "")}
      </p>
    </section>
  );
}

/** In coarse steps, so that a drag does not measure the picture at every move. */
function regionOf([x, y, times]: Zoom): number[] {
  const half = Math.max(1, Math.round(10 / times));
  const [column, row] = [x, y].map((share) => Math.round(20 * share));
  return [column - half, row - half, column + half, row + half].map((step) => clamp(step / 20, 0, 1));
}
