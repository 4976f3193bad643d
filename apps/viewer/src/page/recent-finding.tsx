import type { ReactNode } from "react";
import { type TimelineRows, recentFinding } from "./data/timeline-rows.ts";
import { ACTIONS, kindName, layersText } from "./words.ts";

/** How long a finding stays named: a few seconds of a simulation, in which a taller build runs faster. */
const LINGER = { layers: 16, share: 0.03 };

interface Props {
  lanes: TimelineRows;
  layer: number;
  layerCount: number;
  onShow(layer: number): void;
}

/** A frame is on screen for one layer, which may be too short to read, so a live finding is named for longer. */
export function RecentFinding({ lanes, layer, layerCount, onShow }: Props): ReactNode {
  const recent = recentFinding(lanes, layer, Math.max(LINGER.layers, LINGER.share * layerCount));
  if (!recent) return null;
  const { kind, action, firstLayer } = recent;
  return (
    <p className="banner" data-action={action} role="status">
      <strong>{ACTIONS[action]}</strong>
      {kindName(kind)} in {layersText(recent)}
      <button onClick={() => onShow(firstLayer)}>Show</button>
    </p>
  );
}
