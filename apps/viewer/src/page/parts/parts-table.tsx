import type { Job } from "@bedtwin/monitor";
import { type ReactNode, useState } from "react";
import type { LayerView, Progress, Reading } from "../../server/api.ts";
import type { Commander } from "../data/use-command.ts";
import type { Controls } from "../settings/settings.ts";
import { entriesOf, number } from "../words.ts";
import { ConfirmExclusion } from "../confirm.tsx";
import { METRICS, metricText } from "./metrics.ts";

interface Props {
  progress: Progress;
  controls: Controls;
  view?: LayerView;
  /** The part that is charted. */
  part?: number;
  commander: Commander;
}

/** Each part's three metrics in the layer in view. */
export function PartsTable({ progress, controls, view, part: chosen, commander }: Props): ReactNode {
  const { job, printer, controllable } = progress;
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
            {entriesOf(METRICS).map(([metric, { name, meaning }]) => (
              <th key={metric} title={meaning}>
                {name}
              </th>
            ))}
            {controllable && <td />}
          </tr>
        </thead>
        <tbody data-action={view?.frame?.action}>
          {job.parts.map((part) => {
            const metrics = measured.get(part.id);
            const isExcluded = printer.excluded.includes(part.id);
            return (
              <tr
                key={part.id}
                aria-current={part.id === chosen}
                className={named.has(part.id) ? "named" : undefined}
              >
                <th scope="row">
                  <button title={`Chart ${part.name}`} onClick={() => controls.change({ part: part.id })}>
                    <span className="part">{part.id}</span> {part.name}
                  </button>
                </th>
                {metrics ? (
                  <Metrics reading={metrics} />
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

function Metrics({ reading }: { reading: Reading }): ReactNode {
  const areas = `${number(reading.areaMm2, 1)} mm² seen, ${number(reading.referenceAreaMm2, 1)} mm² planned`;
  return entriesOf(METRICS).map(([metric]) => (
    <td key={metric} title={metric === "area" ? areas : undefined}>
      {metricText(metric, reading[metric])}
    </td>
  ));
}
