import type { ReactNode } from "react";
import type { FrameView } from "../../server/api.ts";
import { ACTIONS, kindName, number } from "../words.ts";

interface Props {
  frame: FrameView;
  /** The recoater jammed in this frame's layer. */
  isCrash: boolean;
}

/** What the monitor said of a frame. It reads "Continue" only when nothing else is the matter. */
export function VerdictLabel({ frame, isCrash }: Props): ReactNode {
  const { judged, action, reason, suggestion, followUp, openIncidents, findings } = frame;
  const isQuiet = judged && action === "continue";
  const unseen = openIncidents.filter(({ id }) => !findings.some(({ incident }) => incident === id));
  const [name, tone] = isCrash
    ? ["Crashed", "pause"]
    : !judged
      ? [kindName("unjudged"), "alarm"]
      : isQuiet && openIncidents.length > 0
        ? ["Incident open", "alarm"]
        : [ACTIONS[action], action];
  const saysAllClear = isQuiet && findings.length === 0 && frame.explained === 0;
  const sentences = [
    isCrash && "The recoater jammed in this layer.",
    saysAllClear && (isCrash || unseen.length > 0) ? "The monitor found nothing new in this frame." : reason,
    ...unseen.map(
      ({ id, kind, firstLayer }) =>
        `Incident ${id}, ${kindName(kind).toLowerCase()}, has been open since layer ${number(firstLayer)}.`,
    ),
  ];
  return (
    <p className="verdict">
      <strong data-action={tone}>{name}</strong>
      {sentences.filter(Boolean).join(" ")}{" "}
      <span className="muted">{followUp ?? (!isCrash && suggestion)}</span>
    </p>
  );
}
