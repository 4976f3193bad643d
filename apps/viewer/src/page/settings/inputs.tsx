import type { ReactNode } from "react";
import { type SettingsControls, isShown, toggleShown } from "./settings.ts";

interface ChoiceProps<T> {
  label: string;
  options: [value: T, name: ReactNode][];
  value: T;
  onChange(value: T): void;
}

/** A strip of buttons, of which one is pressed. */
export function Choice<T>({ label, options, value, onChange }: ChoiceProps<T>): ReactNode {
  return (
    <div className="choice" role="group" aria-label={label}>
      {options.map(([option, name], at) => (
        <button key={at} aria-pressed={option === value} onClick={() => onChange(option)}>
          {name}
        </button>
      ))}
    </div>
  );
}

interface SwatchProps {
  controls: SettingsControls;
  /** Its entry in `hide`. */
  id: string;
  name: string;
  /** Any CSS background. */
  colour: string;
  meaning: string;
}

/** An entry of a legend, which also hides what it names. */
export function Swatch({ controls, id, name, colour, meaning }: SwatchProps): ReactNode {
  return (
    <label className="swatch" title={`${meaning}. Click to hide or show.`}>
      <input
        type="checkbox"
        checked={isShown(controls.settings, id)}
        style={{ background: colour }}
        onChange={() => toggleShown(controls, id)}
      />
      {name}
    </label>
  );
}
