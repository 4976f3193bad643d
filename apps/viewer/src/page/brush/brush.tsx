import { type PointerEvent, type ReactNode, useState } from "react";
import "./brush.css";
import { picturePoint } from "./picture-point.ts";
import { type Stroke, strokePath } from "./strokes.ts";

interface Props extends Omit<Stroke, "points"> {
  /** The picture's size, in the units of the SVG that this lies in. */
  width: number;
  height: number;
  onStroke(stroke: Stroke): void;
}

/** Lets a mouse, a pen or a finger paint over a picture. It draws only the stroke under way, and hands on each when it ends. */
export function Brush({ width, height, radius, isErasing, onStroke }: Props): ReactNode {
  const [points, setPoints] = useState<number[]>();
  const [cursor, setCursor] = useState<[number, number]>();
  const begin = (event: PointerEvent<SVGRectElement>): void => {
    if (event.button !== 0 || !event.isPrimary) return;
    event.stopPropagation();
    event.currentTarget.setPointerCapture(event.pointerId);
    setPoints(picturePoint(event).map(Math.round));
  };
  const move = (event: PointerEvent<SVGRectElement>): void => {
    if (!event.isPrimary) return;
    const point = picturePoint(event);
    setCursor(point);
    setPoints((before) => before && [...before, ...point.map(Math.round)]);
  };
  const end = ({ isPrimary }: PointerEvent): void => {
    if (!isPrimary) return;
    if (points) onStroke({ points, radius, isErasing });
    setPoints(undefined);
  };
  return (
    <g className="brush" data-erasing={isErasing}>
      {points && <path d={strokePath(points)} strokeWidth={2 * radius} />}
      {cursor && <circle cx={cursor[0]} cy={cursor[1]} r={radius} />}
      <rect
        {...{ width, height }}
        aria-label="Paint here"
        onPointerDown={begin}
        onPointerMove={move}
        onPointerUp={end}
        onPointerCancel={() => setPoints(undefined)}
        onPointerLeave={() => setCursor(undefined)}
      />
    </g>
  );
}

/** What has been painted. */
export function PaintedZones({ polygons }: { polygons: readonly (readonly number[])[] }): ReactNode {
  return polygons.map((points, at) => (
    <path key={at} className="painted-zone" d={`${strokePath(points)}Z`} />
  ));
}
