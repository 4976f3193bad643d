import type { DrillRun, WatchDebrief } from "@bedtwin/drills";
import type { ReactNode } from "react";
import { done, isOrder } from "./words.ts";

interface Props {
  debrief: WatchDebrief;
  layer: number;
  /** The layers that have a frame: all of them, or in a stored debrief only a few. */
  filmed: number[];
  onSeek(layer: number): void;
}

/** Both runs over the watched layers: where the bed had a defect, and where an order was given. */
export function Lanes({ debrief: { layers, yours, best }, layer, filmed, onSeek }: Props): ReactNode {
  const [first, last] = layers;
  const column = (at: number): { gridColumn: number } => ({ gridColumn: Math.max(1, at - first + 1) });
  const lane = (name: string, { troubledLayers, deeds }: DrillRun): ReactNode => (
    <>
      <span className="muted">{name}</span>
      <div style={{ gridTemplateColumns: `repeat(${last - first + 1}, minmax(0, 1fr))` }}>
        {troubledLayers.map((at) => (
          <i key={at} style={column(at)} />
        ))}
        <u style={column(layer)} />
        {deeds.filter(isOrder).map((given, at) => (
          <b key={at} style={column(given.layer)} title={done(given)}>
            ◆
          </b>
        ))}
      </div>
    </>
  );
  // A key moves the slider by one layer, and must reach the next frame however far that is.
  const seek = (to: number): void => onSeek(to > layer ? (filmed.find((each) => each >= to) ?? to) : to);
  return (
    <div className="drill-lanes">
      {lane("You", yours)}
      {lane("Best", best)}
      <input
        type="range"
        aria-label="Layer"
        min={first}
        max={last}
        value={layer}
        onChange={(event) => seek(Number(event.target.value))}
      />
      <p className="muted">
        <span>Layer {first}</span>
        <span>
          <i /> a defect on the bed <b>◆</b> an order · tap or drag to see a layer
        </span>
        <span>{last}</span>
      </p>
    </div>
  );
}
