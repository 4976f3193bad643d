import type { ReactNode } from "react";
import type { FileTable, SetupStart } from "../../server/setup/api.ts";
import { entriesOf, number, PHASES } from "../words.ts";
import { Choice } from "../choice.tsx";
import { type DraftState, type SetupDraft, wholeFrameCorners } from "./draft.ts";

const NUMBERINGS = {
  layers: "Layers",
  twos: "Layers, in twos",
  "recoat-first": "Pairs: recoat first",
  "exposure-first": "Pairs: exposure first",
};

interface Props extends DraftState {
  start: SetupStart;
  table: FileTable;
}

interface StepProps {
  title: string;
  /** Whether it has a question that must still be answered. */
  isOpen: boolean;
  children: ReactNode;
}

function Step({ title, isOpen, children }: StepProps): ReactNode {
  return (
    <section className="panel rows step" aria-label={title} data-open={isOpen}>
      <h2>
        {title}
        {isOpen && <small>(to be answered)</small>}
      </h2>
      {children}
    </section>
  );
}

export function BedStep({ start, table, draft, answers, change }: Props): ReactNode {
  const { proposals, fixedCorners } = start;
  const isRound = draft.bedShape === "round";
  const isProposed = `${draft.corners}` === `${proposals.corners}`;
  const whole = wholeFrameCorners(proposals.frame.width, proposals.frame.height);
  return (
    <Step title="The bed" isOpen={asks(table, "bedMm") && !draft.bedMm}>
      <div className="row wrap">
        <Choice
          label="Shape"
          options={entriesOf({ rectangle: "Rectangular", round: "Round" })}
          value={draft.bedShape ?? "rectangle"}
          onChange={(bedShape) => change({ bedShape })}
        />
        {!fixedCorners && `${draft.corners}` !== `${whole}` && (
          <button onClick={() => change({ corners: whole })}>Whole frame</button>
        )}
        {!fixedCorners && !isProposed && (
          <button onClick={() => change({ corners: proposals.corners, bedShape: proposals.bedShape })}>
            As proposed
          </button>
        )}
      </div>
      <p className="muted">
        {fixedCorners
          ? "The calibration or the file says where the bed lies."
          : isProposed
            ? `Check the proposed outline. ${proposals.reasons.corners}`
            : "The outline is as you have set it."}
      </p>
      <div className="fields">
        <NumberAnswer
          label={`${isRound ? "Diameter" : "Width"} of the outline (mm)`}
          value={draft.bedMm}
          onChange={(bedMm) => change({ bedMm })}
        />
        {answers.corners && !isRound && (
          <NumberAnswer
            label="Depth (mm)"
            placeholder="As the width"
            value={draft.bedDepthMm}
            onChange={(bedDepthMm) => change({ bedDepthMm })}
          />
        )}
      </div>
    </Step>
  );
}

export function RecoaterStep({ start: { proposals }, table, draft, change }: Props): ReactNode {
  return (
    <Step title="The recoater" isOpen={asks(table, "recoatAxis") && !draft.recoatAxis}>
      <Choice
        label="Travel"
        options={entriesOf({ x: "↔ Left and right", y: "↕ Up and down" })}
        value={draft.recoatAxis}
        proposed={proposals.recoatAxis}
        onChange={(recoatAxis) => change({ recoatAxis })}
      />
      <p className="muted">
        Which way does it travel in this picture?{" "}
        {proposals.reasons.recoatAxis ?? "The frames do not show it."}
      </p>
    </Step>
  );
}

/** `children` is the list of the files. */
export function FilesStep({
  start: { proposals },
  table,
  draft,
  change,
  children,
}: Props & { children: ReactNode }): ReactNode {
  const { files, missing, notes } = table;
  const jobs = [...new Set(proposals.files.map(({ job }) => job))];
  const open = missing.filter(({ setting }) => setting !== "bedMm" && setting !== "recoatAxis");
  // A question stays once it is answered, so that the answer can be changed.
  const shows = (setting: keyof SetupDraft): boolean => asks(table, setting) || draft[setting] !== undefined;
  const isPaired = draft.numbering?.endsWith("first");
  return (
    <Step title="The files" isOpen={open.length > 0}>
      {open.map(
        ({ setting, question }) =>
          setting !== "phase" && <p key={setting}>{question[0].toUpperCase() + question.slice(1)}.</p>,
      )}
      {shows("numbering") && (
        <Choice
          label="The numbers are"
          options={entriesOf(NUMBERINGS)}
          value={draft.numbering}
          proposed={proposals.numbering}
          onChange={(numbering) => change({ numbering, phase: undefined })}
        />
      )}
      {shows("phase") && !isPaired && (
        <>
          <Choice
            label="Taken"
            options={entriesOf(PHASES)}
            value={draft.phase}
            proposed={proposals.phase}
            onChange={(phase) => change({ phase })}
          />
          <p className="muted">When were the frames taken? {proposals.reasons.phase}</p>
        </>
      )}
      {shows("countsFrom") && (
        <Choice
          label="First number"
          options={entriesOf({ "0": "Counts from 0", "1": "Counts from 1" })}
          value={draft.countsFrom === undefined ? undefined : (`${draft.countsFrom}` as const)}
          onChange={(first) => change({ countsFrom: first === "0" ? 0 : 1 })}
        />
      )}
      {children}
      <p className="muted">
        {number(files.length)} {files.length === 1 ? "file" : "files"}. {notes.join(" ")}
      </p>
      <div className="fields">
        <NumberAnswer
          label="Layer thickness (µm)"
          placeholder="For heights"
          value={draft.layerUm}
          onChange={(layerUm) => change({ layerUm })}
        />
        {(jobs.length > 1 || shows("job")) && (
          <label className="field">
            Job to read
            <select
              value={draft.job ?? ""}
              onChange={({ target }) => change({ job: target.value || undefined })}
            >
              <option value="">All</option>
              {jobs.map((job) => (
                <option key={job}>{job}</option>
              ))}
            </select>
          </label>
        )}
      </div>
      <details open={shows("pattern") || undefined}>
        <summary>The list is wrong</summary>
        <div className="rows">
          <label className="field">
            Pattern of the names
            <input
              spellCheck={false}
              autoCapitalize="off"
              placeholder="{job}_L{layer}_{phase:pre|post}"
              value={draft.pattern ?? ""}
              onChange={({ target }) => change({ pattern: target.value || undefined })}
            />
          </label>
          {!shows("numbering") && (
            <Choice
              label="The numbers are"
              options={entriesOf(NUMBERINGS)}
              value={draft.numbering}
              onChange={(numbering) => change({ numbering, phase: undefined })}
            />
          )}
          {!shows("phase") && !isPaired && (
            <Choice
              label="Taken"
              options={entriesOf(PHASES)}
              value={draft.phase}
              onChange={(phase) => change({ phase })}
            />
          )}
        </div>
      </details>
    </Step>
  );
}

interface NumberProps {
  label: string;
  placeholder?: string;
  value: number | undefined;
  onChange(value: number | undefined): void;
}

function NumberAnswer({ label, placeholder, value, onChange }: NumberProps): ReactNode {
  return (
    <label className="field">
      {label}
      <input
        type="number"
        inputMode="decimal"
        min={1}
        step="any"
        placeholder={placeholder}
        value={value ?? ""}
        onChange={({ target }) => onChange(target.value === "" ? undefined : target.valueAsNumber)}
      />
    </label>
  );
}

function asks({ missing }: FileTable, name: string): boolean {
  return missing.some(({ setting }) => setting === name);
}
