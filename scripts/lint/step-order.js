// A lint rule: the monitor's folders are the steps that a frame goes through, and none imports from a later one.
import { dirname, join, relative, resolve, sep } from "node:path";

const STEPS = [
  "sources",
  "rectify",
  "quality",
  "segment",
  "measure",
  "decide",
  "store",
  "report",
  "pipeline",
];

/** @type {import("./boundaries.js").Rule} */
export const stepOrder = {
  create({ cwd, filename, report }) {
    /** @type {(path: string) => number} */
    const stepOf = (path) => STEPS.indexOf(relative(join(cwd, "packages/monitor/src"), path).split(sep)[0]);
    const own = stepOf(filename);
    /** @type {(node: { source?: { range: [number, number], value?: unknown } | null }) => void} */
    const check = ({ source }) => {
      if (typeof source?.value !== "string" || !source.value.startsWith(".")) return;
      const other = stepOf(resolve(dirname(filename), source.value));
      if (other > own)
        report({
          node: source,
          message: `${STEPS[own]} comes before ${STEPS[other]}, and may not import it.`,
        });
    };
    if (own < 0) return {};
    return {
      ImportDeclaration: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      ImportExpression: check,
    };
  },
};
