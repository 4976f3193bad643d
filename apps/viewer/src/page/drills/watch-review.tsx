import type { Course, WatchDebrief } from "@bedtwin/drills";
import { type ReactNode, useState } from "react";
import { number, PHASES, STATES } from "../words.ts";
import { Bed, Outline } from "./bed.tsx";
import { Lanes } from "./lanes.tsx";
import { Tick } from "./score.tsx";
import { done, isOrder, layers, signed, signName } from "./words.ts";

/** The trainee's build beside the same one under the best action, on one cursor. */
export function WatchReview({ debrief }: { debrief: WatchDebrief }): ReactNode {
  const { firstSign, yours, best, deductions, lesson } = debrief;
  const filmed = [...new Set([...yours.film, ...best.film].map(({ layer }) => layer))].sort((a, b) => a - b);
  const [wanted, seek] = useState(debrief.tellingLayer);
  const layer = filmed.findLast((each) => each <= wanted) ?? filmed[0];
  const [showsTruth, setShowsTruth] = useState(true);
  const link = (to: number): ReactNode => (
    <button className="drill-link" onClick={() => seek(to)}>
      layer {to}
    </button>
  );

  const side = (title: string, { film, parts, outcome, layersBuilt }: Course): ReactNode => {
    const still = film.findLast((each) => each.layer <= layer) ?? film[0];
    return (
      <section className="drill-stack" aria-label={title}>
        <Bed
          bed={debrief}
          frame={still}
          title={title}
          note={`Layer ${still.layer}, ${PHASES[still.phase].toLowerCase()}`}
          showsPlan
          defects={showsTruth ? still.defects : []}
        />
        <p>
          {STATES[outcome]} <span className="muted">after {layers(layersBuilt)}</span>
        </p>
        <div className="drill-fates">
          {parts.map(({ id, name, state }) => (
            <span key={id}>
              <span className="part">{id}</span> <span>{name}</span>
              <Tick isGood={state === "sound"}>{state}</Tick>
            </span>
          ))}
        </div>
      </section>
    );
  };

  const deedsOf = ({ deeds }: Course, otherwise: string): ReactNode => {
    const orders = deeds.filter(isOrder);
    const delay = orders.length > 0 && firstSign ? orders[0].layer - firstSign.layer : 0;
    return orders.length === 0
      ? otherwise
      : orders.map((deed, at) => (
          <span key={at}>
            {done(deed)} in {link(deed.layer)}
            {at === 0 && delay !== 0 && `, ${layers(Math.abs(delay))} ${delay > 0 ? "later" : "earlier"}`}
            .{" "}
          </span>
        ));
  };

  return (
    <div className="drill-review">
      <div className="drill-stack">
        <div className="drill-pair">
          {side("Your build", yours)}
          {side("With the best action", best)}
        </div>
        <Lanes debrief={debrief} layer={layer} filmed={filmed} onSeek={seek} />
      </div>
      <aside>
        <dl>
          <dt>First visible</dt>
          <dd>
            {firstSign ? (
              <>
                {signName(firstSign.sign)}
                {firstSign.part !== null && ` on part ${firstSign.part}`}, in {link(firstSign.layer)}.
              </>
            ) : (
              "Nothing went wrong."
            )}
          </dd>
          <dt>You</dt>
          <dd>{deedsOf(yours, "Let it run.")}</dd>
          <dt>Best action</dt>
          <dd>{deedsOf(best, "Let it run.")}</dd>
        </dl>
        <Costs debrief={debrief} />
        {deductions.length > 0 && (
          <dl aria-label="Points lost">
            {deductions.map(({ points, why }, at) => [
              <dt key={at}>{signed(-points)} points</dt>,
              <dd key={`${at} why`}>{why}</dd>,
            ])}
          </dl>
        )}
        {lesson && <p className="panel">{lesson}</p>}
        <Outline of="defect" isOn={showsTruth} onChange={setShowsTruth} />
      </aside>
    </div>
  );
}

type Row = [name: string, text: (course: Course) => string];

const TOTALS: Row[] = [
  ["Good parts", ({ cost }) => `${cost.goodParts} of ${cost.parts}`],
  ["Powder, with remakes", ({ cost }) => `${number(cost.spent.powderKg + cost.remake.powderKg, 1)} kg`],
  ["Hours, with remakes", ({ cost }) => `${number(cost.spent.hours + cost.remake.hours, 1)} h`],
];

const SAVINGS: Row[] = [
  ["Parts saved or lost", ({ saving }) => signed(saving.parts)],
  ["Powder saved or lost", ({ saving }) => `${signed(saving.powderKg, 1)} kg`],
  ["Hours saved or lost", ({ saving }) => `${signed(saving.hours, 1)} h`],
];

function Costs({ debrief: { yours, best, alone } }: { debrief: WatchDebrief }): ReactNode {
  const rows = (some: Row[], courses: (Course | undefined)[]): ReactNode =>
    some.map(([name, text]) => (
      <tr key={name}>
        <th className="muted">{name}</th>
        {courses.map((course, at) => (
          <td key={at} className="number">
            {course && text(course)}
          </td>
        ))}
      </tr>
    ));
  return (
    <table>
      <thead>
        <tr>
          <td />
          <th className="number">You</th>
          <th className="number">Best</th>
          <th className="number">Left alone</th>
        </tr>
      </thead>
      <tbody>
        {rows(TOTALS, [yours, best, alone])}
        {rows(SAVINGS, [yours, best, undefined])}
      </tbody>
    </table>
  );
}
