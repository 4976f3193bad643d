import type { DefectKind } from "@bedtwin/scene";
import { type ReactNode, useEffect, useState } from "react";
import type { BuildReview, ReviewIncident, ReviewRequest } from "../../server/review/api.ts";
import { clamp } from "../clamp.ts";
import { type KeyboardShortcut, Keys } from "../settings/keys.tsx";
import { ACTIONS, kindName, layersText, number } from "../words.ts";
import { type FrameChoice, ReviewFrame } from "./frame.tsx";
import { NoteField } from "./note-field.tsx";
import { Decision, Opinions } from "./opinion.tsx";
import type { Reviewer } from "./use-reviewer.ts";

interface Props {
  build: BuildReview;
  reviewer: Reviewer;
  /** The id of the incident in view. */
  chosen?: number;
  onChoose(id: number): void;
}

/** The incidents in turn, each with its frame. A decision moves on to the next that has none. */
export function Incidents({ build, reviewer, chosen, onChoose }: Props): ReactNode {
  const { incidents, kinds, firstLayer, lastLayer, phases } = build;
  const incident =
    incidents.find(({ id }) => id === chosen) ?? incidents.find(({ review }) => !review) ?? incidents.at(0);
  const place = incident ? incidents.indexOf(incident) : -1;
  const [browsed, setBrowsed] = useState<FrameChoice>();
  const [isMarked, setMarked] = useState(true);
  const frame = browsed ?? incident?.moment ?? { layer: firstLayer, phase: phases.at(-1) ?? "exposure" };

  // Another reviewer's decision must not change the incident in view.
  useEffect(() => {
    if (incident && chosen === undefined) onChoose(incident.id);
    document.querySelector(".incident-list [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [incident?.id, chosen]); // oxlint-disable-line react-hooks/exhaustive-deps

  const show = (other: ReviewIncident | undefined): void => {
    if (!other) return;
    onChoose(other.id);
    setBrowsed(undefined);
  };
  const browse = ({ layer = frame.layer, phase = frame.phase }: Partial<FrameChoice>): void =>
    setBrowsed({ layer: clamp(layer, firstLayer, lastLayer), phase });
  const decide = (request: ReviewRequest): void => {
    if (reviewer.send(request)) show(incidents.slice(place + 1).find(({ review }) => !review));
  };
  const confirm = (): void => incident && decide({ type: "confirm", incident: incident.id });
  const dismiss = (): void => incident && decide({ type: "dismiss", incident: incident.id });
  const relabel = (kind: DefectKind): void =>
    incident && decide({ type: "relabel", incident: incident.id, kind });
  const undo = (): void =>
    void reviewer.send({ type: "undo" }, (undone) =>
      show(incidents.find(({ review }) => review?.id === undone?.id)),
    );

  const shortcuts: KeyboardShortcut[] = [
    {
      keys: { ArrowUp: () => show(incidents[place - 1]), ArrowDown: () => show(incidents[place + 1]) },
      does: "The previous or next incident",
    },
    { keys: { c: confirm, d: dismiss }, does: "Confirm, dismiss" },
    {
      keys: Object.fromEntries(kinds.map((kind, at) => [at + 1, () => relabel(kind)])),
      does: `Relabel as ${kinds.join(", ")}`,
    },
    {
      keys: { n: () => document.getElementById("review-note")!.focus() },
      does: "Write a note, then press Enter",
    },
    { keys: { u: undo }, does: "Undo your last review" },
    {
      keys: {
        ArrowLeft: () => browse({ layer: frame.layer - 1 }),
        ArrowRight: () => browse({ layer: frame.layer + 1 }),
      },
      does: "One layer down or up",
    },
    {
      keys: { r: () => browse({ phase: "recoat" }), e: () => browse({ phase: "exposure" }) },
      does: "The frame after recoat, after exposure",
    },
    { keys: { o: () => setMarked(!isMarked) }, does: "Hide or show the outlines" },
  ];

  return (
    <div className="incident-review">
      <ol className="incident-list panel" aria-label="Incidents">
        {incidents.map((each) => (
          <li key={each.id}>
            <button aria-current={each === incident} data-action={each.action} onClick={() => show(each)}>
              <span>
                <b>{each.id}</b> {kindName(each.kind)} <span className="muted">{layersText(each)}</span>
              </span>
              <Decision of={each} />
            </button>
          </li>
        ))}
        {incidents.length === 0 && <li className="muted">The monitor raised no incident.</li>}
      </ol>
      <ReviewFrame
        {...{ build, reviewer, frame, incident, isMarked }}
        onBrowse={browse}
        onMarked={setMarked}
      />
      <aside className="panel rows">
        {incident && <IncidentFacts incident={incident} />}
        <NoteField reviewer={reviewer} />
        {incident && (
          <div className="row">
            <button className="primary" onClick={confirm}>
              Confirm <kbd>C</kbd>
            </button>
            <button onClick={dismiss}>
              Dismiss <kbd>D</kbd>
            </button>
          </div>
        )}
        {incident?.box && (
          <fieldset className="relabel">
            <legend className="muted">Relabel as</legend>
            {kinds.map((kind, at) => (
              <button key={kind} disabled={kind === incident.kind} onClick={() => relabel(kind)}>
                {kindName(kind)} <kbd>{at + 1}</kbd>
              </button>
            ))}
          </fieldset>
        )}
        <div className="row">
          <button onClick={undo}>
            Undo <kbd>U</kbd>
          </button>
          <Keys shortcuts={shortcuts} />
        </div>
      </aside>
    </div>
  );
}

function IncidentFacts({ incident }: { incident: ReviewIncident }): ReactNode {
  const { id, kind, action, reason, parts, box, peakAreaMm2 } = incident;
  const facts = [
    layersText(incident),
    box && `up to ${number(peakAreaMm2, 1)} mm²`,
    parts.length > 0 && `on part ${parts.join(", ")}`,
  ];
  return (
    <>
      <h3>
        Incident {id}: {kindName(kind)}
      </h3>
      <p>
        <span className="muted">The monitor: </span>
        <b data-action={action}>{ACTIONS[action]}</b>, {facts.filter(Boolean).join(", ")}. {reason}
      </p>
      <div>
        <Decision of={incident} />
        <Opinions of={incident} />
      </div>
    </>
  );
}
