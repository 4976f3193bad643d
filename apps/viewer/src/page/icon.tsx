import type { ReactNode } from "react";

/** Strokes in a square of 14. */
const PATHS = {
  play: "M4 2.5v9L11.5 7z",
  stop: "M4.5 3v8M9.5 3v8",
  back: "M9 3 5 7l4 4",
  on: "m5 3 4 4-4 4",
  previous: "M3.5 3v8M11 3 7 7l4 4",
  next: "M10.5 3v8M3 3l4 4-4 4",
  in: "M3 7h8M7 3v8",
  out: "M3 7h8",
  enlarge: "M2 5V2h3M9 2h3v3M12 9v3H9M5 12H2V9",
  close: "m3.5 3.5 7 7m0-7-7 7",
  open: "m3.5 5.5 3.5 3.5 3.5-3.5",
};

interface Props {
  icon: keyof typeof PATHS;
  label: string;
  /** The key that does the same. */
  shortcut?: string;
  disabled?: boolean;
  onClick(): void;
}

export function Icon({ name }: { name: keyof typeof PATHS }): ReactNode {
  return (
    <svg className="glyph" viewBox="0 0 14 14" aria-hidden>
      <path d={PATHS[name]} fill={name === "play" ? "currentColor" : "none"} />
    </svg>
  );
}

export function IconButton({ icon, label, shortcut, disabled, onClick }: Props): ReactNode {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button className="icon" aria-label={label} title={title} disabled={disabled} onClick={() => onClick()}>
      <Icon name={icon} />
    </button>
  );
}
