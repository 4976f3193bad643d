import type { DrillOrder, Opening, Turn } from "@bedtwin/drills";
import type { ReactNode } from "react";

interface Props {
  parts: Opening["parts"];
  turn: Turn;
  onOrder(order: DrillOrder): void;
}

/** The orders that change a build. */
export function Console({ parts, turn: { dose, excluded }, onOrder }: Props): ReactNode {
  return (
    <>
      <button className="drill-order" onClick={() => onOrder({ action: "recoat" })}>
        Recoat <small aria-hidden>R</small>
      </button>
      <button className="drill-order" onClick={() => onOrder({ action: "raise-dose" })}>
        Raise the dose <small>now {Math.round(100 * dose)}%</small>
      </button>
      <button className="drill-order" onClick={() => onOrder({ action: "replace-blade" })}>
        Replace the blade <small>30 min</small>
      </button>
      <button className="drill-order danger" onClick={() => onOrder({ action: "abort" })}>
        Abort the build
      </button>
      <h3>Exclude a part</h3>
      <div className="drill-parts">
        {parts.map(({ id, name }) => (
          <button
            key={id}
            aria-label={`Exclude part ${id}, ${name}`}
            disabled={excluded.includes(id)}
            onClick={() => onOrder({ action: "exclude-part", part: id })}
          >
            <span className="part">{id}</span> {name}
          </button>
        ))}
      </div>
    </>
  );
}
