import { type ReactNode, useState } from "react";
import type { BuildProgress } from "../../server/api.ts";
import { IconButton } from "../icon.tsx";
import { Keys } from "../settings/keys.tsx";
import { type SettingsControls, isShown, toggleShown } from "../settings/settings.ts";
import { shortcutsOf } from "../settings/shortcuts.ts";
import { number } from "../words.ts";
import { parseLayer } from "./parse-layer.ts";
import { type Cursor, SPEEDS } from "./use-cursor.ts";

interface Props {
  progress: BuildProgress;
  controls: SettingsControls;
  cursor: Cursor;
}

/** The buttons that move the cursor, and those that choose what the timeline shows. */
export function PlaybackControls({
  progress: { job, live, simulation },
  controls,
  cursor,
}: Props): ReactNode {
  const { settings, change } = controls;
  const { layer, previous, next, isPlaying, isFollowing, speed, go, showFinding } = cursor;
  return (
    <div className="toolbar transport">
      <div className="choice">
        <IconButton
          icon="previous"
          label="Previous finding"
          shortcut="P"
          disabled={!previous}
          onClick={() => showFinding(previous)}
        />
        <IconButton icon="back" label="Layer below" shortcut="←" onClick={() => go(layer - 1)} />
        <IconButton
          icon={isPlaying ? "stop" : "play"}
          label={isPlaying ? "Stop" : "Play"}
          shortcut="Space"
          onClick={cursor.togglePlay}
        />
        <IconButton icon="on" label="Layer above" shortcut="→" onClick={() => go(layer + 1)} />
        <IconButton
          icon="next"
          label="Next finding"
          shortcut="N"
          disabled={!next}
          onClick={() => showFinding(next)}
        />
      </div>
      <select
        aria-label="Playback speed"
        value={speed}
        onChange={({ target }) => change({ speed: Number(target.value) })}
      >
        {[...new Set([...SPEEDS, speed])].map((each) => (
          <option key={each} value={each}>
            {each} {each === 1 ? "layer" : "layers"}/s
          </option>
        ))}
      </select>
      <LayerField layer={layer} onEnter={go} />
      <span className="muted grow">
        {job.layerUm !== null && `at ${number((layer * job.layerUm) / 1000, 2)} mm`}
      </span>
      {simulation && (
        <button
          title="Mark what really happened: hits, misses and false alarms (T)"
          aria-pressed={Boolean(settings.truth)}
          onClick={() => change({ truth: !settings.truth })}
        >
          Truth
        </button>
      )}
      {job.parts.length > 0 && (
        <button aria-pressed={isShown(settings, "charts")} onClick={() => toggleShown(controls, "charts")}>
          Charts
        </button>
      )}
      {live && (
        <button
          title="Follow the newest layer (End)"
          aria-pressed={isFollowing}
          onClick={() => (isFollowing ? go(layer) : cursor.follow())}
        >
          Follow live
        </button>
      )}
      <Keys shortcuts={shortcutsOf(controls, cursor)} />
    </div>
  );
}

function LayerField({ layer, onEnter }: { layer: number; onEnter(layer: number): void }): ReactNode {
  const [draft, setDraft] = useState<string>();
  const finish = (): void => {
    const typed = parseLayer(draft ?? "");
    if (typed !== undefined) onEnter(typed);
    setDraft(undefined);
  };
  return (
    <label className="layer-field">
      Layer
      <input
        inputMode="numeric"
        maxLength={9}
        value={draft ?? layer}
        onChange={({ target }) => setDraft(target.value)}
        onFocus={({ target }) => target.select()}
        onBlur={finish}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
      />
    </label>
  );
}
