import { stringify } from "csv-stringify/sync";
import { METRIC_NAMES } from "../measure/metrics/metrics.ts";
import { standing } from "../store/reviews.ts";
import { heightMm } from "./heights.ts";
import { firstWatched, type History } from "./history.ts";
import type { PartVerdict } from "./part-verdict.ts";
import { dissentText } from "./review-sections.ts";
import type { ReviewState } from "./review-state.ts";
import { DECISIONS } from "./words.ts";

/** Excel needs this mark to read UTF-8. */
const BOM = "\uFEFF";

/** A spreadsheet would run a name that begins with = as a formula. */
const OPTIONS = {
  escape_formulas: true,
  record_delimiter: "windows",
  quoted_match: /[\r\n]/,
  cast: { number: cellOf, boolean: String },
} as const;

const MEASURES = ["areaMm2", "correctedAreaMm2", "referenceAreaMm2", ...METRIC_NAMES] as const;

/**
 * A row for each part and layer, in a piece for each part, since all of them may not fit in a string. A layer that
 * could not be judged has a row too, so that no gap goes unnoticed.
 */
export function* layersCsv(
  history: History,
  verdicts: readonly PartVerdict[],
  state: ReviewState,
): Generator<string, void> {
  const unjudged = new Set(
    history.unjudged.flatMap(({ firstLayer, lastLayer }) =>
      Array.from({ length: lastLayer - firstLayer + 1 }, (_, at) => firstLayer + at),
    ),
  );
  yield (
    BOM +
    stringify(
      [
        [
          "part",
          "name",
          "partVerdict",
          "layer",
          "heightMm",
          "judged",
          ...MEASURES,
          "defects",
          "partReview",
          "reviewedName",
        ],
      ],
      OPTIONS,
    )
  );
  for (const [index, { id, name, measured, marked }] of history.parts.entries()) {
    // Only these cells can need quoting, and the library would take ten times as long over the millions of numbers.
    const start = stringify([[id, name, verdicts[index].verdict]], { ...OPTIONS, eof: false });
    const part = state.parts.find(({ pieces }) => pieces.includes(id))!;
    const decision = part.review ? DECISIONS[part.review.decision] : "unreviewed";
    const end = stringify([[decision, part.name]], OPTIONS);
    const [columns, marks] = [MEASURES.map((measure) => measured.of(measure)), [...marked]];
    const top = measured.layers.at(-1) ?? history.layers;
    let rows = "";
    for (let layer = firstWatched(history); layer <= top || unjudged.has(layer); layer++) {
      const defects = marks.filter(([, layers]) => layers.has(layer)).map(([kind]) => kind);
      if (!measured.has(layer) && defects.length === 0 && !unjudged.has(layer)) continue;
      const values = columns.map((column) => cellOf(column[layer]));
      rows += `${start},${layer},${cellOf(heightMm(history, layer))},${!unjudged.has(layer)},${values},${defects.join(" ")},${end}`;
    }
    yield rows;
  }
}

/** The monitor's incidents, and then the defects that reviewers added, which have no number. */
export function incidentsCsv(history: History, state: ReviewState): string {
  const found = history.incidents.map((incident) => {
    const { review: said, dissents } = state.incidents.get(incident.id)!;
    const review = said ? DECISIONS[said.decision] : "unreviewed";
    return { ...incident, said, review, dissents: dissents.map(dissentText).join("; ") };
  });
  const added = standing(state.reviews, "missed").map((said) => {
    const { box, parts, moment } = said;
    return { id: "", firstLayer: moment.layer, lastLayer: moment.layer, parts, box, said, review: "added" };
  });
  const rows = [...found, ...added].map((incident) => {
    const { id, firstLayer, lastLayer, parts, box, said } = incident;
    const [minXMm, minYMm, maxXMm, maxYMm] = box?.flat() ?? [];
    const [firstHeightMm, lastHeightMm] = [firstLayer, lastLayer].map((layer) => heightMm(history, layer));
    return {
      ...incident,
      incident: id,
      parts: parts.join(" "),
      firstHeightMm,
      lastHeightMm,
      minXMm,
      minYMm,
      maxXMm,
      maxYMm,
      reviewedKind: said?.kind,
      reviewer: said?.reviewer,
      reviewedAt: said?.at,
      note: said?.note,
    };
  });
  const columns =
    "incident kind action firstLayer lastLayer firstHeightMm lastHeightMm parts peakAreaMm2 minXMm minYMm maxXMm maxYMm reason suggestion review reviewedKind reviewer reviewedAt note dissents";
  return BOM + stringify(rows, { ...OPTIONS, header: true, columns: columns.split(" ") });
}

function cellOf(value: number): string {
  return Number.isFinite(value) ? `${Math.round(value * 1e4) / 1e4}` : "";
}
