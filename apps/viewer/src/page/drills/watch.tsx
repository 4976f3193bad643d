import type { DrillOrder } from "@bedtwin/drills";
import type { Phase } from "@bedtwin/scene";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { ConfirmAbort, ConfirmExclusion } from "../confirm.tsx";
import { useIsDialogOpen } from "../dialog.tsx";
import { Notice } from "../header.tsx";
import { Choice } from "../choice.tsx";
import { Keys, type KeyboardShortcut } from "../settings/keys.tsx";
import { PHASES } from "../words.ts";
import { Bed, Outline } from "./bed.tsx";
import { OrderPanel } from "./order-panel.tsx";
import { ActionLog } from "./action-log.tsx";
import { OrderButton } from "./order-button.tsx";
import type { AttemptProps } from "./use-attempt.ts";

const SPEEDS = [1, 2, 4].map((speed): [number, string] => [speed, `${speed}×`]);

/** The trainee at the machine. The page keeps the time, so a slow server never takes any from a frame. */
export function WatchView({ title, start, attempt, onLeave }: AttemptProps): ReactNode {
  const { turns, pending, isStalled, refusal, send } = attempt;
  const [speed, setSpeed] = useState(1);
  const [showsPlan, setShowsPlan] = useState(true);
  /** An earlier layer, looked at again during a pause. */
  const [recalled, setRecalled] = useState<number>();
  const [unconfirmed, setUnconfirmed] = useState<DrillOrder>();
  /** The last layer for which a recoat was ordered when the laser had already started. */
  const [tooLateFor, setTooLateFor] = useState<number>();

  const turn = turns.at(-1)!;
  const [first, last] = start.steps;
  const shown = recalled ?? turn.step;
  const actions = [...turns.map(({ input }) => input), ...pending].map((input) => input?.action);
  const isPaused = actions.lastIndexOf("pause") > actions.lastIndexOf("next") || refusal !== undefined;
  // One order at a time, so that presses cannot pile up while the line is slow.
  const isBlocked = isStalled || pending.some(({ action }) => action !== "next" && action !== "pause");
  const isAdvancing = pending.some(({ action }) => action === "next");
  const isTicking = !useIsDialogOpen() && !isPaused && !isStalled && pending.length === 0;
  const layerMs = (1000 * start.secondsPerLayer) / speed;

  const next = useEffectEvent(() => send({ action: "next" }));
  useEffect(() => {
    const timer = isTicking ? setTimeout(next, layerMs) : undefined;
    return () => clearTimeout(timer);
  }, [isTicking, layerMs, turns.length]);

  const recall = (layer: number): void =>
    setRecalled(isPaused && layer < turn.step ? Math.max(first, layer) : undefined);
  const canTogglePause = !isPaused || (!isBlocked && !isAdvancing);
  const togglePause = (): void => {
    if (!canTogglePause) return;
    send({ action: isPaused ? "next" : "pause" });
    setRecalled(undefined);
  };
  const order = (given: DrillOrder): void => {
    if (isBlocked) return;
    setRecalled(undefined);
    if (given.action === "abort" || given.action === "exclude-part") setUnconfirmed(given);
    else if (given.action === "recoat" && isAdvancing) setTooLateFor(turn.step);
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
      <Notice title="Marking your attempt…">
        The simulator is finishing the build, and trying the other actions. This page waits until it answers.
      </Notice>
    );

  const lateness =
    tooLateFor === turn.step - 1 ? `Layer ${tooLateFor} was melted before the recoat came.` : undefined;
  const bed = (phase: Phase, layer: number): ReactNode => {
    const frames = turns.filter(({ step }) => step === shown).flatMap((each) => each.frames);
    const { help, ...frame } = frames.findLast((each) => each.phase === phase)!;
    return (
      <Bed
        frame={frame}
        showsPlan={showsPlan}
        bed={start}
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
        <span
          role="status"
          aria-label="Machine"
          data-state={isStalled ? "disconnected" : isPaused ? "paused" : "building"}
        >
          <b>{isStalled ? "Waiting" : isPaused ? "Paused" : "Building"}</b> layer {turn.step} of{" "}
          {start.layerCount}
        </span>
        <progress aria-label="Layers watched" value={turn.step - first} max={last - first} />
        <Choice label="Speed" options={SPEEDS} value={speed} onChange={setSpeed} />
        <Keys shortcuts={shortcuts} />
        <a className="button" href="#/drills" onClick={onLeave}>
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
          <OrderButton className="primary" disabled={!canTogglePause} onPress={togglePause}>
            {isPaused ? "Resume" : "Pause"} <kbd aria-hidden>P</kbd>
          </OrderButton>
          <OrderPanel parts={start.parts} turn={turn} disabled={isBlocked} onOrder={order} />
          <ActionLog
            turns={turns}
            error={
              isStalled
                ? "The server does not answer, so the machine waits. Nothing is lost."
                : (refusal ?? lateness)
            }
          />
        </aside>
      </div>
      {unconfirmed?.action === "abort" && <ConfirmAbort onClose={decide} />}
      {unconfirmed?.action === "exclude-part" && (
        <ConfirmExclusion
          part={start.parts.find(({ id }) => id === unconfirmed.part)!}
          isLast={turn.excluded.length + 1 === start.parts.length}
          onClose={decide}
        />
      )}
    </div>
  );
}
