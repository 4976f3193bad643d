import { type ReactNode, useState } from "react";
import type { Catalogue, Draft } from "../../server/twin/api.ts";
import { post } from "../data/request.ts";
import { useTask } from "../data/use-task.ts";
import { Dialog } from "../dialog.tsx";
import { navigate } from "../route.ts";
import { number, titleOf } from "../words.ts";
import { FaultEditor } from "./fault-editor.tsx";
import { FaultList } from "./fault-list.tsx";
import { NumberField } from "./number-field.tsx";
import { SpeedField } from "./speed-field.tsx";

interface Props {
  catalogue: Catalogue;
  draft: Draft;
  parts: { id: number; name: string }[];
  /** Undefined while the plate cannot be built. */
  layerCount?: number;
  onChange(fields: Partial<Draft>): void;
}

/** Everything about a job but its parts, and the button that starts it. */
export function JobSettings({ catalogue, draft, parts, layerCount, onChange }: Props): ReactNode {
  const { machines, policies, running } = catalogue;
  const [how, setHow] = useState({ layersPerSecond: 4 as number | null, policy: policies[0] });
  const [firstLayer, setFirstLayer] = useState<number>();
  const { run, busy, error } = useTask();
  const isOwnMachine = typeof draft.machine !== "string";

  const start = async (): Promise<void> => {
    const { id } = await post<{ id: number }>("twin/start", { draft, ...how, replacing: running?.id });
    navigate(`/builds/${id}`);
  };
  const addFault = (fault: object, count?: number): void => {
    const timing = count ? { layers: [firstLayer, firstLayer! + count - 1] } : { fromLayer: firstLayer };
    onChange({ faults: [...draft.faults, { ...fault, ...timing } as Draft["faults"][number]] });
    setFirstLayer(undefined);
  };

  return (
    <aside className="job-settings">
      <div className="rows">
        <h2>Job</h2>
        <div className="fields">
          <label className="field wide">
            Name
            <input
              value={draft.name}
              maxLength={200}
              onChange={({ target }) => onChange({ name: target.value })}
            />
          </label>
          <label className="field">
            Machine
            <select
              value={isOwnMachine ? "" : (draft.machine as string)}
              onChange={({ target }) => onChange({ machine: target.value })}
            >
              {isOwnMachine && <option value="">The scenario's own</option>}
              {machines.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
          <NumberField
            label="Layer (µm)"
            min={5}
            max={1000}
            value={draft.layerUm}
            onChange={(layerUm) => layerUm && onChange({ layerUm })}
          />
          <NumberField
            label="Dose (× need)"
            title="Powder supplied, as a share of what a layer needs"
            min={0}
            max={5}
            value={draft.dose}
            onChange={(dose) => dose !== undefined && onChange({ dose })}
          />
          <NumberField
            label="Seed"
            title="The same seed gives the same frames"
            min={0}
            step={1}
            value={draft.seed}
            onChange={(seed) => seed !== undefined && onChange({ seed })}
          />
          <label
            className="field"
            title="What the monitor does about its findings. Three patches asks you first."
          >
            Policy
            <select value={how.policy} onChange={({ target }) => setHow({ ...how, policy: target.value })}>
              {policies.map((name) => (
                <option key={name} value={name}>
                  {/[./\\]/.test(name) ? name : titleOf(name)}
                </option>
              ))}
            </select>
          </label>
          <SpeedField
            value={how.layersPerSecond}
            onChange={(layersPerSecond) => setHow({ ...how, layersPerSecond })}
          />
        </div>
        <div className="heading">
          <h2>Faults</h2>
          <button
            disabled={!layerCount}
            onClick={() => setFirstLayer(Math.min(20, Math.ceil(layerCount! / 4)))}
          >
            Add a fault…
          </button>
        </div>
        <FaultList
          faults={draft.faults}
          onRemove={(at) => onChange({ faults: draft.faults.toSpliced(at, 1) })}
        />
        {draft.actions.length > 0 && (
          <div className="heading">
            <span>Scripted operator actions: {number(draft.actions.length)}</span>
            <button onClick={() => onChange({ actions: [] })}>Clear</button>
          </div>
        )}
      </div>
      <footer className="rows">
        {error && (
          <p className="error" role="alert">
            {error}
          </p>
        )}
        {running && !busy && (
          <p className="muted">
            The printer is busy with <a href={`#/builds/${running.id}`}>{running.name}</a>.
          </p>
        )}
        <button className="primary" disabled={!layerCount || busy} onClick={() => run(start)}>
          {busy ? "Starting the printer…" : running ? "Abort that build and start this" : "Start build"}
        </button>
      </footer>
      {firstLayer !== undefined && (
        <Dialog title="Add a fault" onClose={() => setFirstLayer(undefined)}>
          <FaultEditor forms={catalogue.faults} parts={parts} verb="Add" onSubmit={addFault}>
            <NumberField
              label="First layer"
              required
              min={1}
              max={layerCount}
              step={1}
              value={firstLayer}
              onChange={(layer) => layer && setFirstLayer(layer)}
            />
          </FaultEditor>
          <form method="dialog" className="cancel">
            <button>Cancel</button>
          </form>
        </Dialog>
      )}
    </aside>
  );
}
