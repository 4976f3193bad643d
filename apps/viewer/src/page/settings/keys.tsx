import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { Dialog } from "../dialog.tsx";

export interface KeyboardShortcut {
  /** By `KeyboardEvent.key`, in lower case for letters. */
  keys: Record<string, (event: KeyboardEvent) => void>;
  does: string;
}

const KEY_NAMES: Record<string, string> = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

/** Listens for the shortcuts, and is the button that lists them. */
export function Keys({ shortcuts }: { shortcuts: KeyboardShortcut[] }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const all: KeyboardShortcut[] = [...shortcuts, { keys: { "?": () => setOpen(true) }, does: "This list" }];

  const isFocusFromPointer = useRef(false);
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.key === "Tab") isFocusFromPointer.current = false;
    if (event.ctrlKey || event.metaKey || event.altKey || isForTarget(event, isFocusFromPointer.current))
      return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = all.find(({ keys }) => Object.hasOwn(keys, key))?.keys[key];
    if (!action) return;
    event.preventDefault();
    // Firefox presses a focused button when Space is released, whatever was done with the key.
    if (isFocusFromPointer.current) (event.target as HTMLElement).blur();
    action(event);
  });
  useEffect(() => {
    const ended = new AbortController();
    addEventListener("keydown", (event) => onKey(event), { signal: ended.signal });
    addEventListener("pointerdown", () => (isFocusFromPointer.current = true), {
      signal: ended.signal,
      capture: true,
    });
    return () => ended.abort();
  }, []);

  return (
    <>
      <button className="icon" aria-label="Keys" title="Keys (?)" onClick={() => setOpen(true)}>
        ?
      </button>
      {isOpen && (
        <Dialog title="Keys" className="keys" onClose={() => setOpen(false)}>
          <table>
            <tbody>
              {all.map(({ keys, does }) => (
                <tr key={does}>
                  <th>
                    {Object.keys(keys).map((key) => (
                      <kbd key={key}>{KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key)}</kbd>
                    ))}
                  </th>
                  <td>{does}</td>
                </tr>
              ))}
            </tbody>
          </table>
          <form method="dialog" className="actions">
            <button>Close</button>
          </form>
        </Dialog>
      )}
    </>
  );
}

/** Whether the focused control has its own use for the key. One that was merely clicked last has none. */
function isForTarget({ key, target }: KeyboardEvent, wasClicked: boolean): boolean {
  const is = (selector: string): boolean => (target as Element).closest(selector) !== null;
  if (is("dialog, textarea, input:not([type=checkbox], [type=range])")) return true;
  if (wasClicked) return false;
  if (is("select")) return true;
  if (key === " ") return is("button, [type=checkbox]");
  return key.length > 1 && is("[type=range]:not(.scrubber)");
}
