import type { DefectKind, Moment } from "@bedtwin/scene";
import type { ReactNode } from "react";
import type { KeyboardShortcut } from "../settings/keys.tsx";
import { entriesOf, kindName, PHASES, titleOf } from "../words.ts";
import type { Marker, Marking, Tool } from "./use-marker.ts";

const MARKINGS: Record<Marking, string> = {
  missed: "A missed defect",
  metal: "Add metal to the mask",
  powder: "Remove metal from the mask",
  zone: "A zone to ignore from now on",
};
const TOOL_KEYS: Record<Tool, string> = { move: "v", box: "b", brush: "p", eraser: "x" };

export function markShortcuts({ setTool, save, clear }: Marker): KeyboardShortcut[] {
  return [
    {
      keys: Object.fromEntries(entriesOf(TOOL_KEYS).map(([tool, key]) => [key, () => setTool(tool)])),
      does: "Move, box, brush, eraser. Zoom in for a finer brush",
    },
    { keys: { s: save, Escape: clear }, does: "Save the mark, clear it" },
  ];
}

interface Props {
  marker: Marker;
  kinds: readonly DefectKind[];
  onShow(moment: Moment): void;
}

export function MarkTools({ marker, kinds, onShow }: Props): ReactNode {
  const { tool, marking, kind, choose, obstacle, strokes, polygons } = marker;
  return (
    <section className="mark-tools rows">
      <h3>Mark this frame</h3>
      <div className="row">
        <select
          aria-label="What you mark"
          value={marking}
          onChange={({ target }) => choose({ marking: target.value as Marking })}
        >
          {entriesOf(MARKINGS).map(([name, label]) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
        {marking === "missed" && (
          <select
            aria-label="Kind of defect"
            value={kind}
            onChange={({ target }) => choose({ kind: target.value as DefectKind })}
          >
            {kinds.map((each) => (
              <option key={each} value={each}>
                {kindName(each)}
              </option>
            ))}
          </select>
        )}
      </div>
      <span className="choice">
        {entriesOf(TOOL_KEYS).map(([name, key]) => (
          <button key={name} aria-pressed={name === tool} onClick={() => marker.setTool(name)}>
            {titleOf(name)} <kbd>{key.toUpperCase()}</kbd>
          </button>
        ))}
      </span>
      <div className="row">
        <button className="primary" disabled={polygons.length === 0 || !!obstacle} onClick={marker.save}>
          Save mark <kbd>S</kbd>
        </button>
        <button disabled={strokes.length === 0} onClick={marker.clear}>
          Clear <kbd>Esc</kbd>
        </button>
      </div>
      {marker.unsaved.map((moment) => (
        <button key={JSON.stringify(moment)} onClick={() => onShow(moment)}>
          Unsaved mark in layer {moment.layer}, {PHASES[moment.phase].toLowerCase()}
        </button>
      ))}
      {obstacle && <p className="muted">{obstacle}</p>}
      {marking === "zone" && (
        <p className="muted">
          It holds for this printer or folder once its monitor begins a build, and in a reanalysis.
        </p>
      )}
    </section>
  );
}
