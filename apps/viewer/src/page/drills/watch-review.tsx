import type { DrillRun, WatchDebrief } from "@bedtwin/drills";
import { type ReactNode, useState } from "react";
import { number, STATES } from "../words.ts";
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
  // An order is given after a recoat, when the newest frame after exposure is of the layer below.
  const orderLag = best.film[0].phase === "exposure" ? 1 : 0;
  const link = (named: number, shown = named): ReactNode =>
    filmed.includes(shown) ? (
      <button className="drill-link" aria-pressed={shown === layer} onClick={() => seek(shown)}>
        layer {named}
      </button>
    ) : (
      `layer ${named}`
    );

  const side = (title: string, { film, parts, outcome, layersBuilt }: DrillRun): ReactNode => {
    const still = film.findLast((each) => each.layer <= layer) ?? film[0];
    return (
      <section className="drill-stack" aria-label={title}>
        <Bed
          bed={debrief}
          frame={still}
          title={title}
          note={`Layer ${still.layer}, ${still.phase}`}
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
              <Tick isGood={state === "sound"}>{state === "sound" ? "good" : state}</Tick>
            </span>
          ))}
        </div>
      </section>
    );
  };

  const ordersOf = ({ deeds: given }: DrillRun, otherwise: string): ReactNode => {
    const orders = given.filter(isOrder);
    const delay = orders.length > 0 && firstSign ? orders[0].layer - firstSign.layer : 0;
    return orders.length === 0
      ? otherwise
      : orders.map((order, at) => (
          <span key={at}>
            {done(order)} in {link(order.layer, order.layer - orderLag)}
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
          <dd>{ordersOf(yours, "No action.")}</dd>
          <dt>Best action</dt>
          <dd>{ordersOf(best, "No action.")}</dd>
        </dl>
        <Costs debrief={debrief} />
        {deductions.length > 0 && (
          <dl aria-label="Points lost">
            {deductions.map(({ points, why }, at) => [
              <dt key={at}>{signed(-points)} points</dt>,
              <dd key={`${at} why`}>{why}</dd>,
            ])}
            {deductions.reduce((sum, { points }) => sum + points, 0) > 100 && [
              <dt key="floor" />,
              <dd key="floor why" className="muted">
                A score stops at 0.
              </dd>,
            ]}
          </dl>
        )}
        {lesson && <p className="panel">{lesson}</p>}
        <Outline of="defect" isOn={showsTruth} onChange={setShowsTruth} />
      </aside>
    </div>
  );
}

type Row = [name: string, text: (run: DrillRun) => string];

/** Rounded as it is shown, so that a saving is the difference of the figures above it. */
function total({ cost }: DrillRun, of: "powderKg" | "hours"): number {
  return Math.round(10 * (cost.spent[of] + cost.remake[of])) / 10;
}

const TOTALS: Row[] = [
  ["Good parts", ({ cost }) => `${cost.goodParts} of ${cost.parts}`],
  ["Powder, with remakes", (run) => `${number(total(run, "powderKg"), 1)} kg`],
  ["Hours, with remakes", (run) => `${number(total(run, "hours"), 1)} h`],
];

function Costs({ debrief: { yours, best, alone } }: { debrief: WatchDebrief }): ReactNode {
  const savings: Row[] = [
    ["Parts saved or lost", ({ saving }) => signed(saving.parts)],
    ["Powder saved or lost", (run) => `${signed(total(alone, "powderKg") - total(run, "powderKg"), 1)} kg`],
    ["Hours saved or lost", (run) => `${signed(total(alone, "hours") - total(run, "hours"), 1)} h`],
  ];
  const rows = (some: Row[], runs: (DrillRun | undefined)[]): ReactNode =>
    some.map(([name, text]) => (
      <tr key={name}>
        <th className="muted">{name}</th>
        {runs.map((run, at) => (
          <td key={at} className="number">
            {run && text(run)}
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
          <th className="number">No action</th>
        </tr>
      </thead>
      <tbody>
        {rows(TOTALS, [yours, best, alone])}
        {rows(savings, [yours, best, undefined])}
      </tbody>
    </table>
  );
}
