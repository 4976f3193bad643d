import type { ReactNode } from "react";
import type { BuildReview, ReviewIncident } from "../../server/review/api.ts";
import { kindName, when } from "../words.ts";

type Reviewed = ReviewIncident | BuildReview["parts"][number];
type Said = NonNullable<Reviewed["review"]>;

const DECISIONS: Record<Said["decision"], string> = {
  confirm: "Confirmed",
  dismiss: "Dismissed",
  relabel: "Relabelled",
  accept: "Accepted",
  reject: "Rejected",
};

export function Decision({ of: { review, dissents } }: { of: Reviewed }): ReactNode {
  return (
    <span className="decision" data-decision={review?.decision}>
      {review ? decisionText(review) : "Unreviewed"}
      {dissents.length > 0 && ", disputed"}
    </span>
  );
}

/** Who decided, when and why, and whoever said otherwise. */
export function Opinions({ of: { review, dissents, outdated } }: { of: Reviewed }): ReactNode {
  return [review, ...dissents, outdated].map(
    (said) =>
      said && (
        <p key={said.id} className="muted">
          <span className="decision" data-decision={said === review ? said.decision : undefined}>
            {decisionText(said)}
          </span>{" "}
          by {said.reviewer}, {when.format(new Date(said.at))}
          {said === outdated && ", before more was found"}
          {said.note && <q>{said.note}</q>}
        </p>
      ),
  );
}

function decisionText(said: Said): string {
  const kind = said.type === "incident" && said.kind;
  return DECISIONS[said.decision] + (kind ? ` as ${kindName(kind).toLowerCase()}` : "");
}
