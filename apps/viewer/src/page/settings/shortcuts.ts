import type { Cursor } from "../timeline/use-cursor.ts";
import type { KeyboardShortcut } from "./keys.tsx";
import { type SettingsControls, toggleShown } from "./settings.ts";

export function shortcutsOf(controls: SettingsControls, cursor: Cursor): KeyboardShortcut[] {
  const { settings, change } = controls;
  const step =
    (layers: number) =>
    ({ shiftKey }: KeyboardEvent): void =>
      cursor.go(cursor.layer + layers * (shiftKey ? 10 : 1));
  return [
    { keys: { " ": cursor.togglePlay, k: cursor.togglePlay }, does: "Play or stop" },
    { keys: { "-": () => cursor.shiftSpeed(-1), "+": () => cursor.shiftSpeed(1) }, does: "Slower, faster" },
    { keys: { ArrowLeft: step(-1), ArrowRight: step(1) }, does: "One layer down or up; ten with Shift" },
    { keys: { PageDown: step(-100), PageUp: step(100) }, does: "A hundred layers down or up" },
    { keys: { Home: () => cursor.go(1), End: cursor.follow }, does: "The first layer; follow the newest" },
    {
      keys: { p: () => cursor.showFinding(cursor.previous), n: () => cursor.showFinding(cursor.next) },
      does: "The previous or next finding",
    },
    {
      keys: {
        r: () => change({ phase: "recoat" }),
        e: () => change({ phase: "exposure" }),
        a: () => change({ phase: undefined }),
      },
      does: "The frame after recoat, after exposure, or with most to say",
    },
    { keys: { v: () => change({ raw: !settings.raw }) }, does: "The raw or the rectified frame" },
    { keys: { w: () => toggleWipe(controls) }, does: "Wipe against the reference" },
    {
      keys: {
        1: () => change({ mode: undefined }),
        2: () => change({ mode: "observed" }),
        3: () => change({ mode: "reference" }),
      },
      does: "Stack the difference, the observed metal or the reference",
    },
    {
      keys: { i: () => change({ isolate: !settings.isolate, camera: undefined }) },
      does: "Isolate the part",
    },
    { keys: { t: () => change({ truth: !settings.truth }) }, does: "Truth, for a simulated build" },
    { keys: { c: () => toggleShown(controls, "charts") }, does: "Charts" },
  ];
}

export function toggleWipe({ settings, change }: SettingsControls): void {
  change({ wipe: settings.wipe === undefined ? 0.5 : undefined });
}
