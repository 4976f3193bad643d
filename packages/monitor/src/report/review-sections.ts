// What the report says of people's reviews. It stands beside the monitor's results, and changes none of them.
import { few, number, plural } from "@bedtwin/scene";
import { type ReviewOfType, standing } from "../store/reviews.ts";
import { reviewEntries } from "./build-log.ts";
import { html, type Markup, table } from "./markup.ts";
import type { Opinions, ReviewState } from "./review-state.ts";
import { capital, DECISIONS, kindName, PHASE_NAMES, range, time } from "./words.ts";

type Decided = ReviewOfType<"incident" | "part">;

export function reviewSummary({ incidents, parts, reviews }: ReviewState): string {
  const tally = (all: Opinions<Decided>[], noun: string): string[] => {
    const words = all.map(({ review }) => (review ? DECISIONS[review.decision] : "unreviewed"));
    const counts = [...Object.values(DECISIONS), "unreviewed"].flatMap((word) => {
      const count = words.filter((each) => each === word).length;
      return count > 0 ? `${number(count)} ${word}` : [];
    });
    const disputed = all.filter(({ dissents }) => dissents.length > 0).length;
    const disputes = disputed > 0 ? `; reviewers disagree on ${number(disputed)}` : "";
    return all.length > 0 ? [`${noun}: ${counts.join(", ")}${disputes}.`] : [];
  };
  const missed = standing(reviews, "missed").length;
  if (reviews.length === 0) return "Nobody has reviewed this build.";
  return [
    ...tally([...incidents.values()], "Incidents"),
    ...tally(parts, "Parts"),
    ...(missed > 0 ? [`Reviewers added ${plural(missed, "defect")} that the monitor missed.`] : []),
  ].join(" ");
}

/** The decision with its author, time and note, and whoever said otherwise. */
export function reviewCell({ review, dissents, outdated }: Opinions<Decided>): Markup {
  const others = [
    ...dissents.map(dissentText),
    ...(outdated ? [`${outdated.reviewer} had ${decisionText(outdated)} before more was found`] : []),
  ].map((text) => html`<span class="aside">${text}</span>`);
  if (!review) return html`<span class="unreviewed">Unreviewed</span>${others}`;
  return html`<strong>${capital(decisionText(review))}</strong>${review.note && `: ${review.note}`}
    <span class="aside">${review.reviewer}, ${time(review.at)}</span>${others}`;
}

export function dissentText(review: Decided): string {
  return `${review.reviewer} had ${decisionText(review)}${review.note && `: ${review.note}`}`;
}

export function missedDefects({ reviews }: ReviewState): Markup | "" {
  const rows = standing(reviews, "missed").map(({ kind, moment, box, parts, reviewer, at, note }) => [
    kindName(kind),
    `${moment.layer} ${PHASE_NAMES[moment.phase]}`,
    ["x", "y"]
      .map((name, axis) => `${name} ${range(number(box[0][axis]), number(box[1][axis]))} mm`)
      .join(", "),
    few(parts, 6),
    html`${note}<span class="aside">${reviewer}, ${time(at)}</span>`,
  ]);
  if (rows.length === 0) return "";
  return html`<h2>Defects that the monitor missed</h2>
    ${table(["Kind", "Layer", "Place", "Parts", "Added by"], rows)}`;
}

export function reviewLog(buildId: number, { reviews }: ReviewState): Markup | "" {
  const rows = reviewEntries(buildId, reviews).map(({ at, name, layer, text, note, isUndone }) => [
    time(at),
    name!,
    layer ?? "",
    html`${isUndone ? html`<s>${text}</s> (undone)` : text}<span class="aside">${note}</span>`,
  ]);
  if (rows.length === 0) return "";
  return html`<h2>Reviewers' actions</h2>
    ${table(["Time ", "Reviewer", "Layer ", "Action"], rows)}`;
}

function decisionText(review: Decided): string {
  const kind = review.type === "incident" && review.kind;
  return `${DECISIONS[review.decision]} it${kind ? ` as ${kindName(kind).toLowerCase()}` : ""}`;
}
