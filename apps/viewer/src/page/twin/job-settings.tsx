import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import type { Catalogue, Draft } from "../../server/twin/api.ts";
import { post } from "../data/request.ts";
import { useStoredValue } from "../data/stored-value.ts";
import { useTask } from "../data/use-task.ts";
import { Dialog } from "../dialog.tsx";
import { navigate } from "../route.ts";
import { number, titleOf } from "../words.ts";
import { FaultEditor } from "./fault-editor.tsx";
import { FaultList } from "./fault-list.tsx";
import { NumberField } from "./number-field.tsx";
import { fileTitle, withFieldLabels } from "./field-labels.ts";
import { SpeedField } from "./speed-field.tsx";
import { changeJob, storedJob } from "./stored-job.ts";

interface Props {
  catalogue: Catalogue;
  draft: Draft;
  layersPerSecond: number | null;
  /** The server does not answer, so the catalogue is out of date. */
  isLost: boolean;
  /** Whether every field on the page is valid. If not, it points the user to the first. */
  checkFields(): boolean;
  parts: { id: number; name: string }[];
  /** Undefined while the plate cannot be built. */
  layerCount?: number;
  onChange(fields: Partial<Draft>): void;
}

/** Everything about a job but its parts, and the button that starts it. */
export function JobSettings(props: Props): ReactNode {
  const { catalogue, draft, layersPerSecond, isLost, checkFields, parts, layerCount, onChange } = props;
  const { machines, policies, monitors } = catalogue;
  const monitor = Math.max(0, monitors.indexOf(useStoredValue(storedJob).monitor ?? ""));
  const running = isLost ? null : catalogue.running;
  const { policy = policies[0] } = draft;
  const [firstLayer, setFirstLayer] = useState<number>();
  const { run, busy, error, clearError } = useTask();
  const outdateError = useEffectEvent(clearError);
  useEffect(() => outdateError(), [draft, isLost]);
  const isOwnMachine = typeof draft.machine !== "string";

  const start = async (): Promise<void> => {
    const { id } = await post<{ id: number }>("twin/start", {
      draft,
      layersPerSecond,
      monitor,
      replacing: running?.id,
    });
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
              required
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
          <label className="field">
            Material
            <select
              value={typeof draft.material === "object" ? "" : (draft.material ?? catalogue.materials[0])}
              onChange={({ target }) => onChange({ material: target.value })}
            >
              {typeof draft.material === "object" && <option value="">{draft.material.name}</option>}
              {catalogue.materials.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
          <NumberField
            label="Layer (µm)"
            min={5}
            max={1000}
            required
            value={draft.layerUm}
            onChange={(layerUm) => layerUm && onChange({ layerUm })}
          />
          <NumberField
            label="Dose (× layer)"
            title="Powder supplied, as a share of what a layer needs"
            min={0}
            max={5}
            required
            value={draft.dose}
            onChange={(dose) => dose !== undefined && onChange({ dose })}
          />
          <NumberField
            label="Seed"
            title="The same seed gives the same frames"
            min={0}
            step={1}
            required
            value={draft.seed}
            onChange={(seed) => seed !== undefined && onChange({ seed })}
          />
          <label
            className="field"
            title="What the monitor does about its findings. Three patches asks you first."
          >
            Policy
            <select
              value={policy}
              disabled={monitors[monitor] !== "bedtwin"}
              onChange={({ target }) => onChange({ policy: target.value })}
            >
              {[...new Set([...policies, policy])].map((name) => (
                <option key={name} value={name}>
                  {/[./\\]/.test(name) ? fileTitle(name) : titleOf(name)}
                </option>
              ))}
            </select>
          </label>
          {monitors.length > 1 && (
            <label className="field wide" title="Those that were given with --monitor at start-up">
              Monitor
              <select
                value={monitors[monitor]}
                onChange={({ target }) => changeJob({ monitor: target.value })}
              >
                {monitors.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </label>
          )}
          <SpeedField value={layersPerSecond} onChange={(speed) => changeJob({ layersPerSecond: speed })} />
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
            {withFieldLabels(error)}
          </p>
        )}
        {running && !busy && (
          <p className="muted">
            The printer is busy with <a href={`#/builds/${running.id}`}>{running.name}</a>.
          </p>
        )}
        <button
          className="primary"
          disabled={!layerCount || busy || isLost}
          onClick={() => checkFields() && run(start)}
        >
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
