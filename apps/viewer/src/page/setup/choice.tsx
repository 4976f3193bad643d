import type { ReactNode } from "react";
import { entriesOf } from "../words.ts";

interface Props<Value extends string> {
  label: string;
  /** The name of each value. */
  options: Partial<Record<Value, string>>;
  value: Value | undefined;
  /** It is marked, and never chosen for the user. */
  proposed?: Value | null;
  onChange(value: Value): void;
}

/** A strip of buttons, of which one or none is chosen. */
export function Choice<Value extends string>({
  label,
  options,
  value,
  proposed,
  onChange,
}: Props<Value>): ReactNode {
  return (
    <div className="choice" role="group" aria-label={label}>
      {entriesOf(options).map(([each, name]) => (
        <button key={each} aria-pressed={each === value} onClick={() => onChange(each)}>
          {name}
          {each === proposed && value === undefined && <small>likely</small>}
        </button>
      ))}
    </div>
  );
}
