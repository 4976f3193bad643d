import type { Review } from "@bedtwin/monitor";
import type { DefectKind } from "@bedtwin/scene";
import { type ReactNode, useEffect, useState } from "react";
import type { BuildReview, ReviewIncident } from "../../server/review/api.ts";
import { clamp } from "../clamp.ts";
import { type KeyboardShortcut, Keys } from "../settings/keys.tsx";
import { ACTIONS, kindName, layersText, number } from "../words.ts";
import { type Display, ReviewFrame } from "./frame.tsx";
import { markShortcuts, MarkTools } from "./mark-tools.tsx";
import { focusNote, NoteField } from "./note-field.tsx";
import { Decision, Opinions } from "./opinion.tsx";
import { type FrameChoice, useFrame } from "./use-frame.ts";
import { useMarker } from "./use-marker.ts";
import { usePlace } from "./use-place.ts";
import type { Reviewer } from "./use-reviewer.ts";

/** The incidents in turn, each with its frame. A decision moves on to the next that has none. */
export function Incidents({ build, reviewer }: { build: BuildReview; reviewer: Reviewer }): ReactNode {
  const { incidents, kinds, firstLayer, lastLayer, phases } = build;
  const [{ incident: chosen, frame: browsed }, go] = usePlace();
  const unsent = new Set(reviewer.unsent.flatMap((each) => ("incident" in each ? each.incident : [])));
  const isOpen = ({ id, review }: ReviewIncident): boolean => !review && !unsent.has(id);
  const incident = incidents.find(({ id }) => id === chosen) ?? incidents.find(isOpen) ?? incidents.at(0);
  const place = incident ? incidents.indexOf(incident) : -1;
  const frame = browsed ?? incident?.moment ?? { layer: firstLayer, phase: phases.at(-1) ?? "exposure" };
  const shown = useFrame(build, frame);
  const marker = useMarker(build, reviewer, shown);
  const [display, setDisplay] = useState<Display>({ outlines: true, contrast: false });

  // Another reviewer's decision must not change the incident in view.
  useEffect(() => {
    if (incident && chosen !== incident.id) go({ incident: incident.id, frame: browsed });
    document.querySelector(".incident-list [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [incident?.id, chosen]); // oxlint-disable-line react-hooks/exhaustive-deps

  const show = (other: ReviewIncident | undefined): void => other && go({ incident: other.id });
  const browse = ({ layer = frame.layer, phase = frame.phase }: Partial<FrameChoice>): void =>
    go({ incident: incident?.id, frame: { layer: clamp(layer, firstLayer, lastLayer), phase } });
  const toggle = (name: keyof Display): void => setDisplay({ ...display, [name]: !display[name] });
  const decide = (
    decision: { type: "confirm" | "dismiss" } | { type: "relabel"; kind: DefectKind },
  ): void => {
    if (incident && reviewer.send({ ...decision, incident: incident.id, lastLayer: incident.lastLayer }))
      show([...incidents.slice(place + 1), ...incidents.slice(0, place)].find(isOpen));
  };
  const confirm = (): void => decide({ type: "confirm" });
  const dismiss = (): void => decide({ type: "dismiss" });
  const relabel = (kind: DefectKind): void => decide({ type: "relabel", kind });
  const showUndone = (undone?: Review): void => {
    if (!undone || !("moment" in undone)) return;
    if (undone.type !== "incident") return go({ incident: incident?.id, frame: undone.moment });
    const isOwn = undone.buildId === build.id;
    show(incidents.find(({ id, review }) => (isOwn ? id === undone.incident.id : review?.id === undone.id)));
  };
  const undo = (): void =>
    marker.strokes.length > 0 ? marker.dropStroke() : void reviewer.send({ type: "undo" }, showUndone);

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
    { keys: { n: focusNote }, does: "Write a note, then press Enter" },
    { keys: { u: undo }, does: "Undo your last stroke or review" },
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
    { keys: { o: () => toggle("outlines"), k: () => toggle("contrast") }, does: "Outlines, more contrast" },
    ...markShortcuts(marker),
  ];

  return (
    <div className="incident-review">
      <ol className="incident-list panel" aria-label="Incidents">
        {incidents.map((each) => (
          <li key={each.id}>
            <button aria-current={each === incident} data-action={each.action} onClick={() => show(each)}>
              <span>
                <b>{each.id}</b> {kindName(each.kind)}
              </span>
              <span className="muted">{layersText(each).replace(/^\w+ /, "")}</span>
              {unsent.has(each.id) ? <span className="muted">Saving…</span> : <Decision of={each} />}
            </button>
          </li>
        ))}
        {incidents.length === 0 && <li className="muted">The monitor raised no incident.</li>}
      </ol>
      <ReviewFrame
        {...{ build, frame, shown, incident, marker, display }}
        onBrowse={browse}
        onToggle={toggle}
      />
      <aside className="panel rows">
        {incident && <IncidentFacts buildId={build.id} incident={incident} />}
        <NoteField reviewer={reviewer} />
        <div className="row">
          <button className="primary" disabled={!incident} onClick={confirm}>
            Confirm <kbd>C</kbd>
          </button>
          <button disabled={!incident} onClick={dismiss}>
            Dismiss <kbd>D</kbd>
          </button>
          <button onClick={undo}>
            Undo <kbd>U</kbd>
          </button>
          <Keys shortcuts={shortcuts} />
        </div>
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
        <MarkTools
          {...{ marker, kinds }}
          onShow={(moment) => go({ incident: incident?.id, frame: moment })}
        />
      </aside>
    </div>
  );
}

function IncidentFacts({ buildId, incident }: { buildId: number; incident: ReviewIncident }): ReactNode {
  const { id, kind, action, reason, parts, box, peakAreaMm2, moment } = incident;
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
        <b data-action={action}>{ACTIONS[action]}</b>, {facts.filter(Boolean).join(", ")}. {reason}{" "}
        <a href={`#/builds/${buildId}?layer=${moment.layer}&phase=${moment.phase}`}>Open in the build</a>
      </p>
      <div>
        {!incident.review && <Decision of={incident} />}
        <Opinions of={incident} />
      </div>
    </>
  );
}
