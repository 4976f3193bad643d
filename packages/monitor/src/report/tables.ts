import { stringify } from "csv-stringify/sync";
import { heightMm, type History } from "./history.ts";
import type { PartVerdict } from "./part-verdict.ts";

/** Excel needs this mark to read UTF-8. */
const BOM = "\uFEFF";

/** A spreadsheet would run a name that begins with = as a formula. */
const OPTIONS = {
  escape_formulas: true,
  record_delimiter: "windows",
  quoted_match: /[\r\n]/,
  cast: { number: (value: number) => `${Math.round(value * 1e4) / 1e4}`, boolean: String },
} as const;

const MEASURES = [
  "areaMm2",
  "correctedAreaMm2",
  "referenceAreaMm2",
  "centroidDistanceMm",
  "match",
  "outlineDeviationMm",
] as const;

/** A row for each part and layer. A layer that could not be judged has a row too, so that no gap goes unnoticed. */
export function layersCsv(history: History, verdicts: readonly PartVerdict[]): string {
  const unjudged = new Set(
    history.unjudged.flatMap(({ firstLayer, lastLayer }) =>
      Array.from({ length: lastLayer - firstLayer + 1 }, (_, at) => firstLayer + at),
    ),
  );
  const blocks = history.parts.map(({ id, name, measured, marked }, index) => {
    const byLayer = new Map(measured.map((metrics) => [metrics.layer, metrics]));
    const marks = [...marked].map(([kind, layers]) => [kind, new Set(layers)] as const);
    const rows: unknown[][] = [];
    const top = measured.at(-1)?.layer ?? history.layers;
    for (let layer = 1; layer <= top || unjudged.has(layer); layer++) {
      const metrics = byLayer.get(layer);
      const defects = marks.flatMap(([kind, layers]) => (layers.has(layer) ? kind : [])).join(" ");
      if (!metrics && !defects && !unjudged.has(layer)) continue;
      const values = MEASURES.map((measure) => metrics?.[measure]);
      rows.push([
        id,
        name,
        verdicts[index].verdict,
        layer,
        heightMm(history, layer),
        !unjudged.has(layer),
        ...values,
        defects,
      ]);
    }
    return stringify(rows, OPTIONS);
  });
  const columns = ["part", "name", "partVerdict", "layer", "heightMm", "judged", ...MEASURES, "defects"];
  return BOM + stringify([columns], OPTIONS) + blocks.join("");
}

export function incidentsCsv(history: History): string {
  const rows = history.incidents.map((incident) => {
    const { id, firstLayer, lastLayer, parts, box } = incident;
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
    };
  });
  const columns =
    "incident kind action firstLayer lastLayer firstHeightMm lastHeightMm parts peakAreaMm2 minXMm minYMm maxXMm maxYMm reason suggestion";
  return BOM + stringify(rows, { ...OPTIONS, header: true, columns: columns.split(" ") });
}
