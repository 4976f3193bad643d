import type { Job, PartMetrics } from "@bedtwin/monitor";
import { type ReactNode, useState } from "react";
import type { LayerView, Progress } from "../../server/api.ts";
import type { Commander } from "../data/use-command.ts";
import { number } from "../words.ts";
import { ConfirmExclusion } from "./confirm-exclusion.tsx";

interface Props {
  progress: Progress;
  view?: LayerView;
  commander: Commander;
}

/** Each part's three metrics in the layer in view. */
export function PartsTable({ progress: { job, printer, controllable }, view, commander }: Props): ReactNode {
  const [asked, setAsked] = useState<Job["parts"][number]>();
  if (job.parts.length === 0)
    return <p className="parts">With no reference layers, parts are not measured.</p>;
  const measured = new Map(view?.parts.map((part) => [part.id, part]));
  const named = new Set(view?.frame?.findings.flatMap(({ parts }) => parts));
  return (
    <section className="parts" aria-label="Parts">
      <table>
        <thead>
          <tr>
            <th>{view?.exposedLayer ? `Parts, layer ${number(view.exposedLayer)}` : "Parts"}</th>
            <th title="The area of metal seen, as a share of the reference's">Area</th>
            <th title="How far the metal's centroid is from the reference's">Centroid</th>
            <th title="1 minus the share of the reference's area on which they disagree; 1 is best">Match</th>
            {controllable && <td />}
          </tr>
        </thead>
        <tbody data-action={view?.frame?.action}>
          {job.parts.map((part) => {
            const metrics = measured.get(part.id);
            const isExcluded = printer.excluded.includes(part.id);
            return (
              <tr key={part.id} className={named.has(part.id) ? "named" : undefined}>
                <th title={part.name}>
                  <span className="part">{part.id}</span> {part.name}
                </th>
                {metrics ? (
                  <Metrics {...metrics} />
                ) : (
                  <td colSpan={3} className="absent">
                    {isExcluded ? "Not melted" : "Not measured here"}
                  </td>
                )}
                {controllable && (
                  <td>
                    <button
                      aria-label={`Exclude part ${part.id}`}
                      disabled={isExcluded || commander.busy}
                      onClick={() => setAsked(part)}
                    >
                      {isExcluded ? "Excluded" : "Exclude"}
                    </button>
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
      {asked && (
        <ConfirmExclusion
          part={asked}
          onClose={(isConfirmed) => {
            if (isConfirmed) commander.send({ action: "exclude-part", part: asked.id });
            setAsked(undefined);
          }}
        />
      )}
    </section>
  );
}

function Metrics({ areaMm2, referenceAreaMm2, centroidDistanceMm, match }: PartMetrics): ReactNode {
  return (
    <>
      <td title={`${number(areaMm2, 1)} mm² seen, ${number(referenceAreaMm2, 1)} mm² planned`}>
        {referenceAreaMm2 > 0 ? `${number((100 * areaMm2) / referenceAreaMm2, 1)}%` : "–"}
      </td>
      <td>{centroidDistanceMm === null ? "not seen" : `${number(centroidDistanceMm, 2)} mm`}</td>
      <td>{number(match, 2)}</td>
    </>
  );
}
