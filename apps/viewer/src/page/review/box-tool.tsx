import { type PointerEvent, type ReactNode, useState } from "react";
import { picturePoint } from "../brush/picture-point.ts";
import { type Stroke, strokePath } from "../brush/strokes.ts";

interface Props {
  width: number;
  height: number;
  onStroke(stroke: Stroke): void;
}

/** Lets a drag draw a box over a picture, and hands it on as a filled stroke. */
export function BoxTool({ width, height, onStroke }: Props): ReactNode {
  const [drag, setDrag] = useState<number[]>();
  const [x0, y0, x1, y1] = drag ?? [];
  const points = [x0, y0, x1, y0, x1, y1, x0, y1];
  const placeOf = (event: PointerEvent<SVGRectElement>): number[] => picturePoint(event).map(Math.round);
  const begin = (event: PointerEvent<SVGRectElement>): void => {
    if (event.button !== 0 || !event.isPrimary) return;
    event.stopPropagation();
    event.currentTarget.setPointerCapture(event.pointerId);
    setDrag([...placeOf(event), ...placeOf(event)]);
  };
  const end = (): void => {
    if (x0 !== x1 && y0 !== y1) onStroke({ points, radius: 0 });
    setDrag(undefined);
  };
  return (
    <>
      {drag && <path className="painted-zone" d={strokePath(points)} />}
      <g className="brush">
        <rect
          {...{ width, height }}
          aria-label="Draw a box here"
          onPointerDown={begin}
          onPointerMove={(event) => drag && setDrag([x0, y0, ...placeOf(event)])}
          onPointerUp={end}
          onPointerCancel={() => setDrag(undefined)}
        />
      </g>
    </>
  );
}
