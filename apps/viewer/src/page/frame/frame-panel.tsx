import type { Job } from "@bedtwin/monitor";
import type { Box, Phase } from "@bedtwin/scene";
import { type ReactNode, useState } from "react";
import type { Finding, LayerView } from "../../server/api.ts";
import { Notice } from "../header.tsx";
import { ACTIONS, entriesOf, KINDS, number, PHASES } from "../words.ts";
import { Picture } from "./picture.tsx";

interface Props {
  job: Job;
  view?: LayerView;
  /** Without one, the frame with more to say is shown. */
  phase?: Phase;
  onPhase(phase?: Phase): void;
}

/** One frame of the layer in view: its picture, verdict and findings. */
export function FramePanel({ job, view, phase, onPhase }: Props): ReactNode {
  const [zoom, setZoom] = useState<Box>();
  const frame = view?.frame;
  const shown = phase ?? frame?.phase;
  return (
    <section className="frame" aria-label="Frame">
      <div className="tabs">
        {entriesOf(PHASES).map(([each, name]) => (
          <button key={each} aria-pressed={each === shown} onClick={() => onPhase(each)}>
            {name}
            {Boolean(view?.verdicts[each]?.findings) && (
              <span className="count" data-action={view!.verdicts[each]!.action}>
                {view!.verdicts[each]!.findings}
              </span>
            )}
          </button>
        ))}
        <button
          title="Show whichever frame has findings"
          aria-pressed={!phase}
          onClick={() => onPhase(phase ? undefined : shown)}
        >
          Auto
        </button>
      </div>
      <figure>
        {view && frame ? (
          <Picture job={job} view={view} frame={frame} zoom={zoom} />
        ) : (
          <Notice title="No frame">
            {view ? `Layer ${number(view.layer)} has none for this phase.` : "The first is yet to come."}
          </Notice>
        )}
        {zoom && <button onClick={() => setZoom(undefined)}>Whole bed</button>}
      </figure>
      {frame && (
        <div className="findings">
          <p className="verdict">
            <strong data-action={frame.judged ? frame.action : "alarm"}>
              {frame.judged ? ACTIONS[frame.action] : KINDS.unjudged}
            </strong>
            {frame.phase === "recoat" && frame.attempt > 1 && `Stroke ${frame.attempt} of this layer. `}
            {frame.reason}
          </p>
          <ol aria-label="Findings">
            {frame.findings.map((finding, index) => (
              <li key={index}>
                <button title="Zoom to this finding" onClick={() => setZoom(finding.box)}>
                  <b>{KINDS[finding.kind]}</b>
                  <span>{placeOf(finding)}</span>
                  <span>{number(finding.areaMm2, finding.areaMm2 < 10 ? 1 : 0)} mm²</span>
                </button>
              </li>
            ))}
          </ol>
          {frame.afterwards !== null && <p className="afterwards">After recoating: {frame.afterwards}</p>}
        </div>
      )}
    </section>
  );
}

function placeOf({ parts, box: [[left, front], [right, back]] }: Finding): string {
  if (parts.length > 0) return `on part${parts.length > 1 ? "s" : ""} ${parts.join(", ")}`;
  return `at x ${number((left + right) / 2)}, y ${number((front + back) / 2)} mm`;
}
