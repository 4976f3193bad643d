import type { ReactNode } from "react";
import type { FindingView, FrameView, Truth } from "../../server/api.ts";
import { GradeBadge, EVENT_GRADES } from "../truth.tsx";
import { kindName, number } from "../words.ts";
import { gradeOfFinding } from "./overlays.tsx";
import type { WhyState } from "./use-why.ts";
import { VerdictLabel } from "./verdict.tsx";
import { WhyButton } from "./why.tsx";

interface Props {
  frame?: FrameView | null;
  truth?: Truth;
  asking: WhyState;
  /** The layer in which the recoater jammed, if it did. */
  crashLayer?: number;
  onShow(finding: FindingView): void;
}

/** A frame's verdict and findings. */
export function Findings({ frame, truth, asking, crashLayer, onShow }: Props): ReactNode {
  if (!frame) return <div className="findings" />;
  const { judged, findings, explained } = frame;
  return (
    <div className="findings">
      <VerdictLabel frame={frame} isCrash={frame.layer === crashLayer} />
      <ol aria-label="Findings">
        {findings.map((finding, at) => {
          const grade = gradeOfFinding(truth, frame, at);
          return (
            <li key={at}>
              <button title="Zoom to this finding" onClick={() => onShow(finding)}>
                {grade && <GradeBadge grade={grade} />}
                <b>{kindName(finding.kind)}</b>
                <span className="grow">
                  {placeOf(finding)}
                  {finding.incident && `, incident ${finding.incident}`}
                  {grade === "false" && `, ${EVENT_GRADES.false.name}`}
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
