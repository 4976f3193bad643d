import { type ReactNode, useState } from "react";
import type { BuildReview } from "../../server/review/api.ts";
import { number, titleOf } from "../words.ts";
import type { Reviewer } from "./use-reviewer.ts";

const PAGE_ROWS = 200;
const ROLES = ["everyone", "monitor", "operator", "reviewer"];
const TO_THE_SECOND = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** Who did what and when, newest first. */
export function BuildLog({ build, reviewer }: { build: BuildReview; reviewer: Reviewer }): ReactNode {
  const [shownRole, setRole] = useState(ROLES[0]);
  const [rows, setRows] = useState(PAGE_ROWS);
  const entries = build.log.filter(({ role }) => [role, ROLES[0]].includes(shownRole)).toReversed();
  return (
    <div className="review-tab rows">
      <span className="choice">
        {ROLES.map((role) => (
          <button key={role} aria-pressed={role === shownRole} onClick={() => setRole(role)}>
            {titleOf(role)}
          </button>
        ))}
      </span>
      <table>
        <thead>
          <tr>
            <th>When</th>
            <th>Who</th>
            <th className="number">Layer</th>
            <th>What</th>
            <th aria-label="Undo" />
          </tr>
        </thead>
        <tbody>
          {entries.slice(0, rows).map(({ at, role, name, layer, text, note, undoable, isUndone }, place) => (
            <tr key={entries.length - place}>
              <td className="nowrap">{TO_THE_SECOND.format(new Date(at))}</td>
              <td className="nowrap">
                {name ?? titleOf(role)} {name && <span className="muted">({role})</span>}
              </td>
              <td className="number">{layer && number(layer)}</td>
              <td>
                {isUndone ? <s>{text}</s> : text}
                {note && <q className="muted">{note}</q>}
              </td>
              <td className="number">
                {undoable && (
                  <button onClick={() => reviewer.send({ type: "undo", review: undoable })}>Undo</button>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {entries.length === 0 && <p className="muted">Nothing is recorded.</p>}
      {entries.length > rows && <button onClick={() => setRows(rows + PAGE_ROWS)}>Show older</button>}
    </div>
  );
}
