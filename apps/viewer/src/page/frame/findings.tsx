import type { ReactNode } from "react";
import type { FindingView, FrameView, Truth } from "../../server/api.ts";
import { Badge, GRADES } from "../truth.tsx";
import { ACTIONS, kindName, number } from "../words.ts";
import { gradeOfFinding } from "./overlays.tsx";
import type { Asking } from "./use-why.ts";
import { WhyButton } from "./why.tsx";

interface Props {
  frame?: FrameView | null;
  truth?: Truth;
  asking: Asking;
  onShow(finding: FindingView): void;
}

/** A frame's verdict and findings. */
export function Findings({ frame, truth, asking, onShow }: Props): ReactNode {
  if (!frame) return <div className="findings" />;
  const { judged, action, reason, suggestion, findings, explained } = frame;
  return (
    <div className="findings">
      <p className="verdict">
        <strong data-action={judged ? action : "alarm"}>
          {judged ? ACTIONS[action] : kindName("unjudged")}
        </strong>
        {reason} <span className="muted">{suggestion}</span>
      </p>
      <ol aria-label="Findings">
        {findings.map((finding, at) => {
          const grade = gradeOfFinding(truth, frame, at);
          return (
            <li key={at}>
              <button title="Zoom to this finding" onClick={() => onShow(finding)}>
                {grade && <Badge grade={grade} />}
                <b>{kindName(finding.kind)}</b>
                <span className="grow">
                  {placeOf(finding)}
                  {grade === "false" && `, ${GRADES.false.name}`}
                </span>
                <span>{number(finding.areaMm2, finding.areaMm2 < 10 ? 1 : 0)} mm²</span>
              </button>
              {at < explained && <WhyButton asking={asking} at={at} onOpen={() => onShow(finding)} />}
            </li>
          );
        })}
        {explained > findings.length && (
          <li>
            <p>
              <b>{kindName(judged ? "camera-moved" : "unjudged")}</b>
            </p>
            <WhyButton asking={asking} at={findings.length} />
          </li>
        )}
      </ol>
      {frame.stderr && (
        <pre className="stderr" aria-label="The monitor's stderr">
          {frame.stderr}
        </pre>
      )}
    </div>
  );
}

function placeOf({ parts, box: [[left, front], [right, back]] }: FindingView): string {
  if (parts.length > 0) return `on part${parts.length > 1 ? "s" : ""} ${parts.join(", ")}`;
  return `at x ${number((left + right) / 2)}, y ${number((front + back) / 2)} mm`;
}
