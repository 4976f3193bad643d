import type { ReactNode } from "react";

interface Props<Value> {
  label: string;
  options: [value: Value, name: ReactNode][];
  value: Value | undefined;
  /** It is marked while nothing is chosen, and never chosen for the user. */
  proposed?: Value | null;
  onChange(value: Value): void;
}

/** A strip of buttons, of which one or none is pressed. */
export function Choice<Value>({ label, options, value, proposed, onChange }: Props<Value>): ReactNode {
  return (
    <div className="choice" role="group" aria-label={label}>
      {options.map(([option, name], at) => (
        <button key={at} aria-pressed={option === value} onClick={() => onChange(option)}>
          {name}
          {value === undefined && proposed !== undefined && option === proposed && <small>likely</small>}
        </button>
      ))}
    </div>
  );
}
