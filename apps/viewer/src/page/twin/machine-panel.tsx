import { type ReactNode, useState } from "react";
import type { BuildProgress } from "../../server/api.ts";
import type { Commander } from "../data/use-command.ts";
import { number } from "../words.ts";
import { NumberField } from "./number-field.tsx";

interface Props {
  progress: BuildProgress;
  commander: Commander;
  onAbort(): void;
}

/** The orders that a machine's own panel has. Each goes to one of the printer's OPC UA methods. */
export function MachinePanel({ progress, commander: { send, busy }, onAbort }: Props): ReactNode {
  const { printer, state } = progress;
  return (
    <div className="rows">
      <Setting
        label="Dose (× layer thickness)"
        range={{ min: 0, max: 5 }}
        present={printer.dose}
        disabled={busy}
        onSet={(dose) => send({ action: "set-dose", dose })}
      />
      <Setting
        label="Camera exposure (× the usual)"
        range={{ min: 0.1, max: 4 }}
        present={printer.exposure}
        disabled={busy}
        onSet={(exposure) => send({ action: "set-exposure", exposure })}
      />
      <div className="order">
        <button disabled={busy || !canRecoat(progress)} onClick={() => send({ action: "recoat" })}>
          Recoat
        </button>
        {canRecoat(progress)
          ? `Spreads layer ${number(progress.lastLayer)} again.`
          : state === "paused"
            ? "This layer is melted already."
            : "Pause first, before the laser."}
      </div>
      <div className="order">
        <button disabled={busy} onClick={() => send({ action: "replace-blade" })}>
          Replace blade
        </button>
        Ends a nicked blade's streaks.
      </div>
      <div className="order">
        <button className="danger" disabled={busy} onClick={onAbort}>
          Abort…
        </button>
        Ends the build for good.
      </div>
      <p className="muted">To stop melting one part, exclude it in the table of parts.</p>
    </div>
  );
}

function canRecoat({ state, printer }: BuildProgress): boolean {
  return state === "paused" && printer.pausedAt?.phase === "recoat";
}

interface SettingProps {
  label: string;
  range: { min: number; max: number };
  /** Undefined on a printer that does not say. */
  present: number | undefined;
  disabled: boolean;
  onSet(value: number): void;
}

function Setting({ label, range, present, disabled, onSet }: SettingProps): ReactNode {
  const [wanted, setWanted] = useState(present);
  return (
    <form
      className="setting"
      onSubmit={(event) => {
        event.preventDefault();
        onSet(wanted!);
      }}
    >
      <NumberField label={label} {...range} required value={wanted} onChange={setWanted} />
      <button disabled={disabled || wanted === present}>Set</button>
      <span className="muted">{present !== undefined && `now ${number(present, 2)}`}</span>
    </form>
  );
}
