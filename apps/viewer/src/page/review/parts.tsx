import { type ReactNode, useState } from "react";
import type { BuildReview, FrameMarks } from "../../server/review/api.ts";
import { useServer } from "../data/use-server.ts";
import { pathOf } from "../frame/projection.ts";
import { Notice } from "../header.tsx";
import { titleOf } from "../words.ts";
import { NoteField } from "./note-field.tsx";
import { Decision, Opinions } from "./opinion.tsx";
import type { Reviewer } from "./use-reviewer.ts";

/** Each part's verdict with its reason, to accept or reject. Pieces that are ticked can be joined and named. */
export function Parts({ build, reviewer }: { build: BuildReview; reviewer: Reviewer }): ReactNode {
  const [ticked, setTicked] = useState<number[]>([]);
  const [name, setName] = useState("");
  if (build.parts.length === 0)
    return <Notice title="No parts are known">This build was judged with no reference layers.</Notice>;
  const toggle = (piece: number): void => {
    const { pieces = [] } = build.parts.find((part) => part.pieces.includes(piece)) ?? {};
    setTicked(ticked.includes(piece) ? ticked.filter((id) => !pieces.includes(id)) : [...ticked, ...pieces]);
  };
  return (
    <div className="part-review">
      <table>
        <thead>
          <tr>
            <th>Part</th>
            <th>The monitor</th>
            <th>Reason</th>
            <th>Review</th>
            <th aria-label="Decide" />
          </tr>
        </thead>
        <tbody>
          {build.parts.map((part) => (
            <tr key={part.pieces[0]}>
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
                {part.missed > 0 && (
                  <p className="error">Missed defects that reviewers added on it: {part.missed}.</p>
                )}
              </td>
              <td>
                <Decision of={part} />
                <Opinions of={part} />
              </td>
              <td>
                <span className="row">
                  <button onClick={() => reviewer.send({ type: "accept", parts: part.pieces })}>
                    Accept
                  </button>
                  <button
                    className="danger"
                    onClick={() => reviewer.send({ type: "reject", parts: part.pieces })}
                  >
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
          <button onClick={() => reviewer.send({ type: "undo" })}>Undo</button>
        </div>
        <PartPlan build={build} ticked={ticked} onToggle={toggle} />
        <form
          className="rows"
          onSubmit={(event) => {
            event.preventDefault();
            if (!reviewer.send({ type: "join", parts: ticked.toSorted((a, b) => a - b), name })) return;
            setTicked([]);
            setName("");
          }}
        >
          <label className="field">
            Tick the pieces of one part, and name it
            <input required maxLength={80} value={name} onChange={({ target }) => setName(target.value)} />
          </label>
          <button disabled={ticked.length === 0}>
            {ticked.length > 1 ? `Join ${ticked.length} pieces` : "Name it"}
          </button>
        </form>
      </aside>
    </div>
  );
}

function PartPlan(props: { build: BuildReview; ticked: number[]; onToggle(piece: number): void }): ReactNode {
  const { id, grid, firstLayer, lastLayer } = props.build;
  const [layer, setLayer] = useState(firstLayer);
  const { value: marks } = useServer<FrameMarks>(`review/${id}/marks?layer=${layer}&phase=exposure`);
  return (
    <>
      <svg
        className="part-plan"
        viewBox={`0 0 ${grid.width} ${grid.height}`}
        fontSize={grid.width / 24}
        aria-label="The parts from above"
      >
        {marks?.parts.map(({ id: piece, outline, label: [x, y] }) => (
          <g key={piece} data-ticked={props.ticked.includes(piece)} onClick={() => props.onToggle(piece)}>
            <path d={pathOf(outline)} />
            <text {...{ x, y }} dy="0.35em">
              {piece}
            </text>
          </g>
        ))}
      </svg>
      <label className="row muted">
        Layer
        <input
          type="range"
          min={firstLayer}
          max={lastLayer}
          value={layer}
          onChange={({ target }) => setLayer(target.valueAsNumber)}
        />
        {layer}
      </label>
    </>
  );
}
