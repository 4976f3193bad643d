import type { Phase } from "@bedtwin/scene";
import type { ReactNode } from "react";
import type { FrameView, LayerView } from "../../server/api.ts";
import { Choice } from "../choice.tsx";
import type { SettingsControls } from "../settings/settings.ts";
import { entriesOf, PHASES } from "../words.ts";

/** Chooses between a layer's two frames, each with its count of findings. */
export function PhaseSelector({
  controls: { settings, change },
  view,
}: {
  controls: SettingsControls;
  view?: LayerView;
}): ReactNode {
  const shown = settings.phase ?? view?.frame?.phase;
  const options = entriesOf(PHASES).map(([phase, name]): [Phase, ReactNode] => {
    const { action, findings = 0 } = view?.verdicts[phase] ?? {};
    const count = findings > 0 && (
      <span className="count" data-action={action}>
        {findings}
      </span>
    );
    return [
      phase,
      <>
        {name}
        {count}
      </>,
    ];
  });
  return (
    <>
      <Choice label="Phase" options={options} value={shown} onChange={(phase) => change({ phase })} />
      <button
        title="Show whichever frame has findings (A)"
        aria-pressed={!settings.phase}
        onClick={() => change({ phase: settings.phase ? undefined : shown })}
      >
        Auto
      </button>
    </>
  );
}

/** Chooses among a layer's strokes and the camera's lamps, where there are several. */
export function AttemptAndLampSelector({
  frame,
  controls: { settings, change },
}: {
  frame: FrameView;
  controls: SettingsControls;
}): ReactNode {
  const { layer, phase, attempt, attempts, lamps } = frame;
  const numbered = (name: string, all: number[]): [number, string][] =>
    all.map((each) => [each, `${name} ${each}`]);
  return (
    <div className="shots">
      {attempts.length > 1 && (
        <Choice
          label="Stroke"
          options={numbered(phase === "recoat" ? "Stroke" : "Frame", attempts)}
          value={attempt}
          onChange={(chosen) => change({ layer, attempt: chosen })}
        />
      )}
      {lamps > 1 && (
        <Choice
          label="Lamp"
          options={numbered(
            "Lamp",
            Array.from({ length: lamps }, (_, at) => at + 1),
          )}
          value={settings.lamp ?? 1}
          onChange={(lamp) => change({ lamp })}
        />
      )}
    </div>
  );
}
