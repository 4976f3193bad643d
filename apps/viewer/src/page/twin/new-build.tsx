import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Catalogue } from "../../server/twin/api.ts";
import { useServer } from "../data/use-server.ts";
import { Notice } from "../header.tsx";
import { number } from "../words.ts";
import { JobSettings } from "./job-settings.tsx";
import { fileTitle, withFieldLabels } from "./field-labels.ts";
import { draftPartName, PartEditor } from "./part-editor.tsx";
import { PlatePlan } from "./plate-plan.tsx";
import { type Colouring, partColours, PredictionPanel } from "./prediction.tsx";
import { changeJob } from "./stored-job.ts";
import { type DraftPart, useDraft, usePreview } from "./use-draft.ts";
import { usePrediction } from "./use-prediction.ts";
import "./new-build.css";

export function NewBuild(): ReactNode {
  const { value: catalogue, error } = useServer<Catalogue>("twin", 2000);
  useEffect(() => void (document.title = "New build · bedtwin"), []);
  if (catalogue) return <JobEditor catalogue={catalogue} lost={error} />;
  return error ? (
    <Notice title="Disconnected">{error} This page keeps trying.</Notice>
  ) : (
    <Notice title="Loading…" />
  );
}

/** Where a job is made up: its parts on the left, the plate in the middle and the rest on the right. */
function JobEditor({ catalogue, lost }: { catalogue: Catalogue; lost?: string }): ReactNode {
  const { draft, base, waiting, layersPerSecond, busy, error, drops, change, choose, drop } = useDraft();
  const { preview, problem, isStale } = usePreview(draft, drops);
  const predicted = usePrediction(draft, !isStale && !problem);
  const [colouring, setColouring] = useState<Colouring>("risk");
  const workbench = useRef<HTMLDivElement>(null);
  const [picked, setPicked] = useState<number>();
  const [isOver, setOver] = useState(false);
  const parts = draft.parts as DraftPart[];
  const selected = parts.find(({ id }) => id === picked) ?? parts.at(-1);
  const placed = (id: number): NonNullable<typeof preview>["parts"][number] | undefined =>
    preview?.parts.find((part) => part.id === id);

  const trouble = lost
    ? `${lost} Your job is kept, and this page keeps trying.`
    : withFieldLabels(error ?? problem ?? "");

  const take = (files: FileList | null): void => {
    setPicked(undefined);
    drop([...(files ?? [])], catalogue.maxUploadMb);
  };
  // Parts that were arranged for the user stay where they are, once the user moves one.
  const edit = (id: number, fields: Partial<DraftPart>): void => {
    const pinned = (part: DraftPart): DraftPart =>
      part.at || !fields.at ? part : { ...part, at: placed(part.id)?.at };
    change({
      parts: parts.map((part) => (part.id === id ? ({ ...part, ...fields } as DraftPart) : pinned(part))),
    });
  };
  const remove = (id: number): void => {
    const isOthers = (entry: object): boolean => !("part" in entry && entry.part === id);
    change({
      parts: parts.filter((part) => part.id !== id),
      faults: draft.faults.filter(isOthers),
      actions: draft.actions.filter(isOthers),
    });
  };

  return (
    <div
      ref={workbench}
      className="workbench"
      data-over={isOver}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer.files);
      }}
    >
      <aside className="rows">
        <label className="field">
          Start from
          <select
            value={base ?? (parts.length > 0 ? "own" : "")}
            onChange={({ target }) => choose(target.value)}
          >
            <option value="">An empty plate</option>
            {!base && parts.length > 0 && (
              <option value="own" hidden>
                Your own job
              </option>
            )}
            {catalogue.scenarios.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <div className="heading">
          <h2>Parts</h2>
          <button
            disabled={parts.length === 0}
            onClick={() => change({ parts: parts.map((part) => ({ ...part, at: undefined })) })}
          >
            Arrange
          </button>
          <label className="button chooser">
            Add files…
            <input
              type="file"
              multiple
              accept=".stl,.3mf,.obj,.step,.stp,.cli,.ilt,.yaml,.yml,.json,.zip"
              onChange={({ target }) => {
                take(target.files);
                target.value = "";
              }}
            />
          </label>
        </div>
        <ul className="entries" aria-label="Parts">
          {parts.map((part) => (
            <li key={part.id} aria-current={part === selected} ref={part === selected ? reveal : null}>
              <button className="pick" onClick={() => setPicked(part.id)}>
                <span className="part">{part.id}</span> {draftPartName(part)}
              </button>
              <button
                className="remove"
                aria-label={`Remove part ${part.id}`}
                onClick={() => remove(part.id)}
              >
                ×
              </button>
            </li>
          ))}
        </ul>
        {selected ? (
          <PartEditor
            key={selected.id}
            part={selected}
            placed={placed(selected.id)}
            onChange={(fields) => edit(selected.id, fields)}
          />
        ) : (
          <p className="muted">None yet.</p>
        )}
        {parts.length > 0 && !problem && (
          <PredictionPanel
            {...predicted}
            selected={selected?.id}
            colouring={colouring}
            onColouring={setColouring}
            onRemedy={edit}
          />
        )}
      </aside>
      <section className="plate-view">
        {preview && parts.length > 0 ? (
          <PlatePlan
            preview={preview}
            parts={parts}
            selected={selected?.id}
            colours={partColours(predicted.prediction, colouring)}
            onSelect={setPicked}
            onMove={(id, at) => edit(id, { at })}
          />
        ) : problem && parts.length > 0 && !busy ? (
          <Notice title="This cannot be built yet">The line below says what to change.</Notice>
        ) : (
          <Notice title={busy || (isStale && parts.length > 0) ? "Reading…" : "Drop a part here"}>
            STL, 3MF, OBJ, STEP, CLI or ILT, up to {catalogue.maxUploadMb} MB each; or a scenario, as saved
            from a build. Or start from a built-in scenario, on the left.
          </Notice>
        )}
        <footer>
          {waiting && (
            <p role="status">
              The scenario “{fileTitle(waiting.source)}” needs {waiting.needs}. Drop that file here too.{" "}
              <button onClick={() => changeJob({ waiting: undefined })}>Cancel</button>
            </p>
          )}
          {trouble ? (
            <p className="error" role="alert">
              {trouble}
            </p>
          ) : (
            preview &&
            parts.length > 0 && (
              <p role="status">
                {busy || isStale
                  ? "Planning…"
                  : `${number(preview.layerCount)} layers. Drag a part to move it.`}
              </p>
            )
          )}
          {parts.length > 0 && preview?.notes.map((note) => <p key={note}>{withFieldLabels(note)}</p>)}
        </footer>
      </section>
      <JobSettings
        catalogue={catalogue}
        draft={draft}
        layersPerSecond={layersPerSecond}
        isLost={lost !== undefined}
        checkFields={() =>
          workbench.current!.querySelector<HTMLInputElement>("input:invalid")?.reportValidity() ?? true
        }
        parts={parts.map((part) => ({ id: part.id, name: draftPartName(part) }))}
        layerCount={problem || busy || waiting || parts.length === 0 ? undefined : preview?.layerCount}
        onChange={change}
      />
    </div>
  );
}

function reveal(entry: HTMLElement | null): void {
  entry?.scrollIntoView({ block: "nearest" });
}
