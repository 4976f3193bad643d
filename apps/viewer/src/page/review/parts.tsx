import { type ReactNode, useEffect, useState } from "react";
import type { BuildReview } from "../../server/review/api.ts";
import { clamp } from "../clamp.ts";
import { Notice } from "../header.tsx";
import { type KeyboardShortcut, Keys } from "../settings/keys.tsx";
import { kindName, number, titleOf } from "../words.ts";
import { focusNote, NoteField } from "./note-field.tsx";
import { Decision, Opinions } from "./opinion.tsx";
import { PartPlan } from "./part-plan.tsx";
import type { Reviewer } from "./use-reviewer.ts";

type Part = BuildReview["parts"][number];

const MOST_LINKS = 6;

/** Each part's verdict with its reason, to accept or reject. Pieces that are ticked can be joined and named. */
export function Parts({ build, reviewer }: { build: BuildReview; reviewer: Reviewer }): ReactNode {
  const { parts } = build;
  const [ticked, setTicked] = useState<number[]>([]);
  const [name, setName] = useState("");
  const [piece, setPiece] = useState<number>();
  const place = Math.max(
    0,
    parts.findIndex(({ pieces }) => pieces.includes(piece!)),
  );
  useEffect(() => {
    document.querySelector(".part-review [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [place]);
  if (parts.length === 0)
    return <Notice title="No parts are known">This build was judged with no reference layers.</Notice>;

  const step = (by: number): void => setPiece(parts[clamp(place + by, 0, parts.length - 1)].pieces[0]);
  const toggle = (id: number): void => {
    const { pieces = [] } = parts.find((part) => part.pieces.includes(id)) ?? {};
    const others = ticked.filter((each) => !pieces.includes(each));
    setTicked(ticked.includes(id) ? others : [...others, ...pieces]);
  };
  const decide = (type: "accept" | "reject", { pieces, verdict }: Part): boolean =>
    reviewer.send({ type, parts: pieces, verdict });
  const undo = (): void =>
    void reviewer.send({ type: "undo" }, (undone) => undone?.type === "part" && setPiece(undone.parts[0]));
  const plain = parts.filter(
    ({ verdict, review, outdated, missed }) => verdict === "good" && !review && !outdated && missed === 0,
  );
  const shortcuts: KeyboardShortcut[] = [
    { keys: { ArrowUp: () => step(-1), ArrowDown: () => step(1) }, does: "The previous or next part" },
    {
      keys: {
        a: () => decide("accept", parts[place]) && step(1),
        r: () => decide("reject", parts[place]) && step(1),
      },
      does: "Accept, reject",
    },
    { keys: { t: () => toggle(parts[place].pieces[0]) }, does: "Tick it, to join or name it" },
    { keys: { n: focusNote }, does: "Write a note, then press Enter" },
    { keys: { u: undo }, does: "Undo your last review" },
  ];

  return (
    <div className="part-review">
      <table>
        <thead>
          <tr>
            <th>Part</th>
            <th>Verdict</th>
            <th>The monitor's reason</th>
            <th>Review</th>
            <th aria-label="Decide" />
          </tr>
        </thead>
        <tbody>
          {parts.map((part, at) => (
            <tr
              key={part.pieces[0]}
              aria-current={at === place}
              onPointerDown={() => setPiece(part.pieces[0])}
            >
              <th>
                <label className="row">
                  <input
                    type="checkbox"
                    checked={ticked.includes(part.pieces[0])}
                    onChange={() => toggle(part.pieces[0])}
                  />
                  <span className="part">{part.pieces.join(", ")}</span> {part.name}
                </label>
              </th>
              <td>
                <b data-verdict={part.verdict}>{titleOf(part.verdict)}</b>
              </td>
              <td>
                {part.reason}
                <IncidentLinks build={build} part={part} />
                {part.missed > 0 && (
                  <p className="error">Missed defects that reviewers added on it: {part.missed}.</p>
                )}
              </td>
              <td>
                {!part.review && <Decision of={part} />}
                <Opinions of={part} />
              </td>
              <td>
                <span className="row">
                  <button onClick={() => decide("accept", part)}>Accept</button>
                  <button className="danger" onClick={() => decide("reject", part)}>
                    Reject
                  </button>
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <aside className="panel rows">
        <NoteField reviewer={reviewer} />
        <div className="row">
          {plain.length > 1 && (
            <button
              disabled={reviewer.unsent.length > 0}
              onClick={() => plain.every((part) => decide("accept", part))}
            >
              Accept {number(plain.length)} good parts
            </button>
          )}
          <button onClick={undo}>
            Undo <kbd>U</kbd>
          </button>
          <Keys shortcuts={shortcuts} />
        </div>
        <PartPlan {...{ build, ticked }} current={parts[place].pieces} onToggle={toggle} />
        <form
          className="rows"
          onSubmit={(event) => {
            event.preventDefault();
            if (!reviewer.send({ type: "join", parts: ticked.toSorted((a, b) => a - b), name })) return;
            setTicked([]);
            setName("");
            (document.activeElement as HTMLElement).blur();
          }}
        >
          <label className="field">
            Tick the pieces of one part, and name it
            <input maxLength={80} value={name} onChange={({ target }) => setName(target.value)} />
          </label>
          <button disabled={ticked.length === 0 || !name.trim()}>
            {ticked.length > 1 ? `Join ${ticked.length} pieces` : "Name it"}
          </button>
        </form>
      </aside>
    </div>
  );
}

/** The incidents that touched a part, and what reviewers made of them. */
function IncidentLinks({ build, part }: { build: BuildReview; part: Part }): ReactNode {
  const own = build.incidents.filter(({ parts }) => parts.some((id) => part.pieces.includes(id)));
  return (
    <p className="incident-links">
      {own.slice(0, MOST_LINKS).map((incident) => (
        <span key={incident.id}>
          <a href={`#/review/${build.id}/incidents?incident=${incident.id}`}>
            {incident.id} {kindName(incident.kind)}
          </a>{" "}
          <Decision of={incident} />
        </span>
      ))}
      {own.length > MOST_LINKS && <span className="muted">and {number(own.length - MOST_LINKS)} more</span>}
    </p>
  );
}
