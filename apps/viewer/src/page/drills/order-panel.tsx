import type { AttemptStart, AttemptTurn, DrillOrder } from "@bedtwin/drills";
import type { ReactNode } from "react";
import { number } from "../words.ts";
import { OrderButton } from "./order-button.tsx";

interface Props {
  parts: AttemptStart["parts"];
  turn: AttemptTurn;
  disabled: boolean;
  onOrder(order: DrillOrder): void;
}

/** The orders that change a build. */
export function OrderPanel({ parts, turn: { dose, excluded }, disabled, onOrder }: Props): ReactNode {
  return (
    <>
      <div className="drill-orders">
        <OrderButton disabled={disabled} onPress={() => onOrder({ action: "recoat" })}>
          Recoat <kbd aria-hidden>R</kbd>
        </OrderButton>
        <OrderButton disabled={disabled} onPress={() => onOrder({ action: "raise-dose" })}>
          Raise the dose <small>now {number(dose, 1)}×</small>
        </OrderButton>
        <OrderButton disabled={disabled} onPress={() => onOrder({ action: "replace-blade" })}>
          Replace the blade <small>30 min</small>
        </OrderButton>
        <OrderButton className="danger" disabled={disabled} onPress={() => onOrder({ action: "abort" })}>
          Abort the build
        </OrderButton>
      </div>
      <h3>Exclude a part</h3>
      <div className="drill-parts">
        {parts.map(({ id, name }) => (
          <button
            key={id}
            aria-label={`Exclude part ${id}, ${name}`}
            data-excluded={excluded.includes(id)}
            disabled={disabled || excluded.includes(id)}
            onClick={() => onOrder({ action: "exclude-part", part: id })}
          >
            <span className="part">{id}</span> {name}
          </button>
        ))}
      </div>
      {excluded.length === parts.length && (
        <p className="error" role="status">
          Every part is excluded, so nothing is being melted. An abort would save the powder.
        </p>
      )}
    </>
  );
}
