import type { FaultSpec } from "@bedtwin/synth-data";
import type { ReactNode } from "react";
import { titleOf } from "../words.ts";
import { whereAndWhen } from "./fault-text.ts";

export function FaultList({
  faults,
  onRemove,
}: {
  faults: FaultSpec[];
  onRemove?(at: number): void;
}): ReactNode {
  if (faults.length === 0) return <p className="muted">None. Parts can still warp by themselves.</p>;
  return (
    <ul className="entries" aria-label="Faults">
      {faults.map((fault, at) => (
        <li key={at}>
          {titleOf(fault.kind)} <span className="muted">{whereAndWhen(fault)}</span>
          {onRemove && (
            <button className="remove" aria-label={`Remove ${fault.kind}`} onClick={() => onRemove(at)}>
              ×
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
