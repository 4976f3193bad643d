import { titleOf } from "../words.ts";
import { labelOf } from "./fault-text.ts";

/** The fields whose labels on the page are not made from their names. */
const LABELS: Record<string, string> = { rotateDeg: "Turn", raiseMm: "Raise", at: "Centre" };

/** The server speaks of a scenario file's fields, which the page knows by their labels. */
export function withFieldLabels(advice: string): string {
  return advice
    .replace(/^(?:(fault|part|action)s\[(\d+)\]\.?)?([a-z]\w*)?(?:\[\d+\])?: /, (_, list, index, field) => {
      const entry = list && `${titleOf(list)} ${Number(index) + 1}`;
      return `${[entry, field && (LABELS[field] ?? labelOf(field))].filter(Boolean).join(", ")}: `;
    })
    .replace(/;[^;]*`at`.*/, ". Move it, or press Arrange.")
    .replace("in a scenario, ", "")
    .replaceAll(/`scale: ([\d.]+)`/g, "Scale to $1")
    .replaceAll(/`(scale|rotateDeg|raiseMm)`/g, (_, field) => LABELS[field] ?? labelOf(field));
}

/** An upload's name, without its folder and its extension. */
export function fileTitle(key: string): string {
  return key.replaceAll(/^.*\/|(?<=[^/])\.[^.]*$/g, "");
}
