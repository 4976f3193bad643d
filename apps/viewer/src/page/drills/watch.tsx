import type { DrillOrder } from "@bedtwin/drills";
import type { Phase } from "@bedtwin/scene";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { ConfirmAbort, ConfirmExclusion } from "../confirm.tsx";
import { Notice } from "../header.tsx";
import { Choice } from "../settings/inputs.tsx";
import { Keys, type KeyboardShortcut } from "../settings/keys.tsx";
import { PHASES } from "../words.ts";
import { Bed, Outline } from "./bed.tsx";
import { Console } from "./console.tsx";
import { Log } from "./log.tsx";
import { type AttemptProps, useAttempt } from "./use-attempt.ts";

const SPEEDS = [1, 2, 4].map((speed): [number, string] => [speed, `${speed}×`]);

/** The trainee at the machine. The page keeps the time, so a slow server never takes any from a frame. */
export function Watch(props: AttemptProps): ReactNode {
  const { title, started } = props;
  const { turns, pending, error, send } = useAttempt(props);
  const [isPaused, setPaused] = useState(false);
  const [speed, setSpeed] = useState(1);
  const [showsPlan, setShowsPlan] = useState(true);
  /** An earlier layer, looked at again during a pause. */
  const [recalled, setRecalled] = useState<number>();
  const [unconfirmed, setUnconfirmed] = useState<DrillOrder>();

  const turn = turns.at(-1)!;
  const [first, last] = started.steps;
  const shown = recalled ?? turn.step;
  const isStopped = isPaused || error !== undefined;
  const isTicking = !isStopped && !unconfirmed && pending.length === 0;
  const layerMs = (1000 * started.secondsPerLayer) / speed;

  const next = useEffectEvent(() => send({ action: "next" }));
  useEffect(() => {
    const timer = isTicking ? setTimeout(next, layerMs) : undefined;
    return () => clearTimeout(timer);
  }, [isTicking, layerMs, turn]);

  const recall = (layer: number): void =>
    setRecalled(isPaused && layer < turn.step ? Math.max(first, layer) : undefined);
  const togglePause = (): void => {
    send({ action: isStopped ? "next" : "pause" });
    setPaused(!isStopped);
    setRecalled(undefined);
  };
  const order = (given: DrillOrder): void => {
    setRecalled(undefined);
    if (given.action === "abort" || given.action === "exclude-part") setUnconfirmed(given);
    else send(given);
  };
  const decide = (isConfirmed: boolean): void => {
    if (isConfirmed) send(unconfirmed!);
    setUnconfirmed(undefined);
  };
  const shortcuts: KeyboardShortcut[] = [
    { keys: { p: ({ repeat }) => repeat || togglePause() }, does: "Pause or resume" },
    { keys: { r: ({ repeat }) => repeat || order({ action: "recoat" }) }, does: "Recoat" },
    {
      keys: { ArrowLeft: () => recall(shown - 1), ArrowRight: () => recall(shown + 1) },
      does: "Look back, in a pause",
    },
  ];

  if (pending.some(({ action }) => action === "abort" || (action === "next" && turn.step === last)))
    return (
      <Notice title="Your watch is over">
        The twin is finishing the build, and trying the other choices.
      </Notice>
    );

  const bed = (phase: Phase, layer: number): ReactNode => {
    const sights = turns.filter(({ step }) => step === shown).flatMap((each) => each.sights);
    const { help, ...frame } = sights.findLast((sight) => sight.phase === phase)!;
    return (
      <Bed
        frame={frame}
        showsPlan={showsPlan}
        bed={started}
        title={PHASES[phase]}
        note={`Layer ${layer}`}
        defects={help?.defects}
      />
    );
  };
  return (
    <div className="drill-screen">
      <div className="drill-bar">
        <h2>{title}</h2>
        <span role="status" aria-label="Machine" data-state={isStopped ? "paused" : "building"}>
          <b>{isStopped ? "Paused" : "Building"}</b> layer {turn.step} of {started.layerCount}
        </span>
        <progress aria-label="Your watch" value={turn.step - first} max={last - first} />
        <Choice label="Speed" options={SPEEDS} value={speed} onChange={setSpeed} />
        <Keys shortcuts={shortcuts} />
        <a className="button" href="#/drills">
          Leave
        </a>
      </div>
      <div className="drill-desk">
        <div className="drill-stack">
          <div className="drill-pair">
            {bed("exposure", shown - 1)}
            {bed("recoat", shown)}
          </div>
          <div className="drill-pair drill-under">
            <Outline of="plan" isOn={showsPlan} onChange={setShowsPlan} />
            {isPaused ? (
              <label className="row">
                Look back
                <input
                  type="range"
                  min={first}
                  max={turn.step}
                  value={shown}
                  onChange={(event) => recall(Number(event.target.value))}
                />
              </label>
            ) : (
              <div className="row muted">
                Until the laser
                <span className="drill-countdown">
                  {isTicking && (
                    <i key={`${turns.length} ${speed}`} style={{ animationDuration: `${layerMs}ms` }} />
                  )}
                </span>
              </div>
            )}
          </div>
        </div>
        <aside className="drill-stack">
          <button className="drill-order primary" onClick={togglePause}>
            {isStopped ? "Resume" : "Pause"} <small aria-hidden>P</small>
          </button>
          <Console parts={started.parts} turn={turn} onOrder={order} />
          <Log turns={turns} error={error} />
        </aside>
      </div>
      {unconfirmed?.action === "abort" && <ConfirmAbort onClose={decide} />}
      {unconfirmed?.action === "exclude-part" && (
        <ConfirmExclusion
          part={started.parts.find(({ id }) => id === unconfirmed.part)!}
          isLast={turn.excluded.length + 1 === started.parts.length}
          onClose={decide}
        />
      )}
    </div>
  );
}
