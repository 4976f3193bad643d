import type { Point } from "@bedtwin/scene";
import { line } from "d3-shape";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";
import type { PartPreview, Preview } from "../../server/twin/api.ts";
import { pathOf } from "../frame/projection.ts";
import { ARROWS, number } from "../words.ts";
import type { DraftPart } from "./use-draft.ts";

const STEPS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** Past this many parts, their numbers would hide them. */
const MAX_NUMBERED = 60;

interface Props {
  preview: Preview;
  parts: DraftPart[];
  selected?: number;
  /** By part. One that has none is grey. */
  colours: Map<number, string>;
  onSelect(id: number): void;
  onMove(id: number, at: Point): void;
}

/** The plate from above, in millimetres, with the front at the bottom. Parts are dragged, or moved by arrow keys. */
export function PlatePlan({ preview, parts, selected, colours, onSelect, onMove }: Props): ReactNode {
  const { bedMm, mmPerPx, recoatDirection } = preview;
  const [width, depth] = bedMm;
  const unit = Math.max(width, depth) / 100;
  const [drag, setDrag] = useState<{ id: number; grip: Point; at: Point }>();
  const onPlate = ({ sizeMm }: PartPreview, at: number[]): Point =>
    at.map((mm, axis) => {
      const reach = Math.ceil(10 * (sizeMm[axis] / 2)) / 10;
      return Math.round(10 * Math.max(reach, Math.min(bedMm[axis] - reach, Math.round(mm)))) / 10;
    }) as Point;
  const pointOf = ({ clientX, clientY, currentTarget }: PointerEvent<SVGGElement>): Point => {
    const toPlate = currentTarget.ownerSVGElement!.getScreenCTM()!.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPlate);
    return [x, depth - y];
  };

  const drawPart = (part: PartPreview): ReactNode => {
    const { id, name, sizeMm, contours } = part;
    const spec = parts.find((each) => each.id === id);
    if (!spec) return null;
    const resting = spec.at ?? part.at;
    const at = drag?.id === id ? drag.at : resting;
    /** A click that only picks the part leaves it where it rests. */
    const carried = (event: PointerEvent<SVGGElement>): Point => {
      const [x, y] = pointOf(event).map((mm, axis) => mm - drag!.grip[axis]);
      return Math.hypot(x - resting[0], y - resting[1]) < 0.5 ? resting : onPlate(part, [x, y]);
    };
    const nudge = (event: KeyboardEvent): void => {
      const step = STEPS[event.key]?.map((mm) => mm * (event.shiftKey ? 10 : 1));
      if (step) onMove(id, onPlate(part, [at[0] + step[0], at[1] + step[1]]));
    };
    return (
      <g
        key={id}
        className="placed"
        role="button"
        tabIndex={0}
        aria-label={`Part ${id}, ${name}`}
        aria-pressed={id === selected}
        transform={`translate(${at[0]} ${depth - at[1]})`}
        onFocus={() => onSelect(id)}
        onKeyDown={nudge}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          const [x, y] = pointOf(event);
          setDrag({ id, grip: [x - at[0], y - at[1]], at });
        }}
        onPointerMove={(event) => drag?.id === id && setDrag({ ...drag, at: carried(event) })}
        // The last move of a quick drag may not have been drawn yet, so the drop has its own look at the pointer.
        onPointerUp={(event) => drag?.id === id && carried(event) !== resting && onMove(id, carried(event))}
        onLostPointerCapture={() => setDrag(undefined)}
      >
        <rect x={-sizeMm[0] / 2} y={-sizeMm[1] / 2} width={sizeMm[0]} height={sizeMm[1]} />
        <g transform={`translate(${-part.at[0]} ${part.at[1] - depth}) scale(${mmPerPx})`}>
          {contours.map((polygons, level) => (
            <path
              key={level}
              d={pathOf(polygons)}
              style={{
                fill: `color-mix(in srgb, ${colours.get(id) ?? "#ccd1d7"} ${55 + (45 * (level + 1)) / contours.length}%, black)`,
              }}
            />
          ))}
        </g>
        {(preview.parts.length <= MAX_NUMBERED || id === selected) && (
          <>
            <circle r={1.8 * unit} style={{ stroke: colours.get(id) }} />
            <text>{id}</text>
          </>
        )}
      </g>
    );
  };

  const ticks = (length: number): number[] =>
    Array.from({ length: Math.floor(length / 10) + 1 }, (_, at) => 10 * at);
  const labelled = (length: number): number[] =>
    ticks(length).filter((mm) => mm % (width > 150 ? 50 : 20) === 0);
  return (
    <svg
      className="plate-plan"
      viewBox={`${-8 * unit} ${-6 * unit} ${width + 13 * unit} ${depth + 15 * unit}`}
      fontSize={2.1 * unit}
      aria-label="The plate from above"
    >
      <rect className="plate" width={width} height={depth} />
      <path
        className="lines"
        d={[
          ...ticks(width).map((x) =>
            line()([
              [x, 0],
              [x, depth],
            ]),
          ),
          ...ticks(depth).map((y) =>
            line()([
              [0, depth - y],
              [width, depth - y],
            ]),
          ),
        ].join("")}
      />
      {labelled(width).map((x) => (
        <text key={x} x={x} y={depth + 2.5 * unit}>
          {number(x)}
        </text>
      ))}
      {labelled(depth).map((y) => (
        <text key={y} x={-3.5 * unit} y={depth - y}>
          {number(y)}
        </text>
      ))}
      <text x={width / 2} y={depth + 6.5 * unit}>
        Front of the machine · mm
      </text>
      <text x={width / 2} y={-3 * unit}>
        Recoater {ARROWS[recoatDirection]}
      </text>
      {preview.parts.map(drawPart)}
    </svg>
  );
}
