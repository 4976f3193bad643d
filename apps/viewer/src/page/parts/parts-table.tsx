import type { Chart, BuildJob } from "@bedtwin/monitor";
import { type ReactNode, useState } from "react";
import type { LayerView, BuildProgress, PartReading } from "../../server/api.ts";
import type { BuildReview } from "../../server/review/api.ts";
import { ConfirmExclusion } from "../confirm.tsx";
import type { Commander } from "../data/use-command.ts";
import { useServer } from "../data/use-server.ts";
import type { SettingsControls } from "../settings/settings.ts";
import { number, titleOf } from "../words.ts";
import { chartValueText } from "./value-text.ts";

/** More would bury the parts that have a finding, and slow every move of the slider. */
const USUAL_ROWS = 12;

interface Props {
  progress: BuildProgress;
  controls: SettingsControls;
  view?: LayerView;
  /** The part that is charted. */
  part?: number;
  commander: Commander;
}

/** Each part's metrics in the layer in view. */
export function PartsTable({ progress, controls, view, part: chosen, commander }: Props): ReactNode {
  const { job, printer, controllable, charts } = progress;
  const [asked, setAsked] = useState<BuildJob["parts"][number]>();
  const [isWhole, setWhole] = useState(false);
  // Verdicts take every result to make, so they wait until the layer is in view.
  const isOver = !progress.live && job.parts.length > 0;
  const verdicts = useServer<BuildReview["parts"]>(
    isOver && view ? `review/${progress.id}/parts` : null,
  ).value;
  if (job.parts.length === 0)
    return <p className="parts">With no reference layers, parts are not measured.</p>;
  const measured = new Map(view?.parts.map((part) => [part.id, part]));
  const named = new Set(view?.frame?.findings.flatMap(({ parts }) => parts));
  const isLong = job.parts.length > USUAL_ROWS;
  const rank = ({ id }: BuildJob["parts"][number]): number =>
    2 * Number(id === chosen) + Number(named.has(id));
  const listed =
    isLong && !isWhole ? job.parts.toSorted((a, b) => rank(b) - rank(a)).slice(0, USUAL_ROWS) : job.parts;
  return (
    <section className="parts" aria-label="Parts">
      <table>
        <thead>
          <tr>
            <th>{view?.exposedLayer ? `Parts, layer ${number(view.exposedLayer)}` : "Parts"}</th>
            {charts.map(({ name, title, shortTitle = title, meaning }) => (
              <th key={name} title={meaning}>
                {shortTitle}
              </th>
            ))}
            {isOver && <th>Verdict</th>}
            {controllable && <td />}
          </tr>
        </thead>
        <tbody data-action={view?.frame?.action}>
          {listed.map((part) => {
            const metrics = measured.get(part.id);
            const isExcluded = printer.excluded.includes(part.id);
            const whole = verdicts?.find(({ pieces }) => pieces.includes(part.id));
            return (
              <tr
                key={part.id}
                aria-current={part.id === chosen}
                className={named.has(part.id) ? "named" : undefined}
              >
                <th scope="row">
                  <button
                    className="pick"
                    title={`Chart ${part.name}`}
                    onClick={() => controls.change({ part: part.id })}
                  >
                    <span className="part">{part.id}</span> {whole?.name ?? part.name}
                  </button>
                </th>
                {metrics ? (
                  <Metrics charts={charts} reading={metrics} />
                ) : (
                  <td colSpan={charts.length} className="absent">
                    {isExcluded ? "Not melted" : "Not measured here"}
                  </td>
                )}
                {isOver && (
                  <td>
                    {whole && <VerdictLink buildId={progress.id} part={whole} isExcluded={isExcluded} />}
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
      {isLong && (
        <button aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show fewer" : `Show all ${number(job.parts.length)} parts`}
        </button>
      )}
      {asked && (
        <ConfirmExclusion
          part={asked}
          isLast={printer.excluded.length + 1 === job.parts.length}
          onClose={(isConfirmed) => {
            if (isConfirmed) commander.send({ action: "exclude-part", part: asked.id });
            setAsked(undefined);
          }}
        />
      )}
    </section>
  );
}

function Metrics({ charts, reading }: { charts: Chart[]; reading: PartReading }): ReactNode {
  const { areaMm2, correctedAreaMm2, referenceAreaMm2 } = reading;
  const corrected =
    typeof correctedAreaMm2 === "number"
      ? `, which is ${number(correctedAreaMm2, 1)} mm² without the camera's bias`
      : "";
  const areas = `${number(areaMm2, 1)} mm² seen${corrected}; ${number(referenceAreaMm2, 1)} mm² planned`;
  return charts.map((chart) => (
    <td key={chart.name} title={chart.name === "area" ? areas : undefined}>
      {chartValueText(chart, reading[chart.name])}
    </td>
  ));
}

/** A reviewer's decision, or else the monitor's verdict. */
function VerdictLink(props: {
  buildId: number;
  part: BuildReview["parts"][number];
  isExcluded: boolean;
}): ReactNode {
  const { verdict, reason, review } = props.part;
  const own = props.isExcluded ? "excluded" : verdict;
  return (
    <a
      href={`#/review/${props.buildId}/parts`}
      data-verdict={review?.decision ?? verdict}
      title={`The monitor: ${own}. ${reason}`}
    >
      {titleOf(review ? `${review.decision}ed` : own)}
    </a>
  );
}
