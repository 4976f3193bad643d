import type { ReactNode } from "react";
import { type SettingsControls, isShown, toggleShown } from "./settings.ts";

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
