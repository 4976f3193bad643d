import { type ReactNode, useState } from "react";
import type { BuildReview, FrameMarks } from "../../server/review/api.ts";
import { NoAnswerError, request } from "../data/request.ts";
import { useLatest } from "../data/use-latest.ts";
import { pathOf } from "../frame/projection.ts";
import { Zoomable } from "../frame/zoomable.tsx";

interface Props {
  build: BuildReview;
  /** These are the ids of pieces. */
  current: number[];
  ticked: number[];
  onToggle(piece: number): void;
}

/** The planned sections of one layer. A click ticks a piece. */
export function PartPlan({ build, current, ticked, onToggle }: Props): ReactNode {
  const { id, grid, firstLayer, lastLayer } = build;
  const [layer, setLayer] = useState(firstLayer);
  const sections = useLatest(`review/${id}/marks?layer=${layer}&phase=exposure`, (path) =>
    request<FrameMarks>(path).then(
      ({ parts }) => parts,
      (error: unknown) => (error instanceof NoAnswerError ? Promise.reject(error) : []),
    ),
  );
  return (
    <>
      <div className="part-plan">
        <Zoomable {...grid} label="The parts from above">
          {({ unit }) =>
            sections?.map(({ id: piece, outline, label: [x, y] }) => (
              <g
                key={piece}
                data-ticked={ticked.includes(piece)}
                data-current={current.includes(piece)}
                onPointerDown={(event) => event.stopPropagation()}
                onClick={() => onToggle(piece)}
              >
                <path d={pathOf(outline)} />
                <text {...{ x, y }} dy="0.35em" fontSize={12 * unit} strokeWidth={3 * unit}>
                  {piece}
                </text>
              </g>
            ))
          }
        </Zoomable>
      </div>
      <label className="row muted">
        Layer
        <input
          type="range"
          min={firstLayer}
          max={lastLayer}
          value={layer}
          onChange={({ target }) => setLayer(target.valueAsNumber)}
        />
        {layer}
      </label>
    </>
  );
}
