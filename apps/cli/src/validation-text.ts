import { plural } from "@bedtwin/scene/words";
import {
  CAVEAT,
  describeCurve,
  describeDifference,
  describeMeasure,
  type SearchReport,
  type Validation,
} from "@bedtwin/validation";
import { printable, table } from "./table.ts";

/** The rest are in the report. */
const SHOWN_MISSES = 3;
const SHOWN_MEASURES = [
  "delayLayers",
  "warningLayers",
  "goodBuildsStopped",
  "verdictMs",
  "partsSaved",
] as const;

export function validationText(validation: Validation, page: string): string {
  const { monitor, campaign, seed, passed, builds, layers, criteria, measures, curves, misses, against } =
    validation;
  const rows = criteria.map((check) => [
    check.passed ? "pass" : "FAIL",
    check.title,
    check.result,
    check.interval,
    check.required,
  ]);
  const failures = [validation, against].flatMap((standing) =>
    (standing?.failures.slice(0, 1) ?? []).map(
      ({ sweep, number, failure }) => `In ${sweep} ${number}, ${standing!.monitor} ${failure}.`,
    ),
  );
  const sizes = curves.flatMap((curve) => {
    const figures = describeCurve(curve);
    return figures ? `${curve.kind} on ${curve.machine}: ${figures}` : [];
  });
  return paragraphs([
    [
      `${passed ? "PASS" : "FAIL"}: ${monitor} in the campaign ${campaign} (seed ${seed}), ${plural(builds, "build")} and ${layers} layers.`,
      ...failures,
    ],
    table(["", "Criterion", "Result", "95% interval", "Required"], rows),
    [
      ...SHOWN_MEASURES.filter((name) => measures[name].of > 0).map((name) =>
        describeMeasure(name, measures[name]),
      ),
      ...sizes,
    ],
    against ? comparisonLines(validation, against) : [],
    misses.slice(0, SHOWN_MISSES).flatMap(replayLines),
    [`Report: ${page}, with JSON and JUnit XML beside it.`, CAVEAT],
  ]);
}

export function searchText({ monitor, campaign, builds, misses, healthy }: SearchReport): string {
  const stopped = healthy?.type === "false-pause";
  return paragraphs([
    [`Tried ${monitor} on ${plural(builds, "build")} like those of the campaign ${campaign}.`],
    [
      misses.length > 0 ? "The largest faults that it missed:" : "It missed no visible fault.",
      ...misses.flatMap(replayLines),
    ],
    [
      stopped ? "A healthy build that it stopped:" : "It stopped no healthy build.",
      ...(healthy ? replayLines(healthy) : []),
    ],
  ]);
}

/** The measures that the campaign judges by, and any others in which the two clearly differ. */
function comparisonLines(first: Validation, second: NonNullable<Validation["against"]>): string[] {
  const judged = new Set(first.criteria.map(({ criterion }) => criterion?.measure));
  return [
    `Against ${second.monitor}, which ${second.passed ? "passes" : "fails"}, on the same ${plural(second.pairs, "build")}:`,
    ...second.differences
      .filter(({ measure, better }) => better ?? judged.has(measure))
      .map((difference) => `  ${describeDifference(difference, first, second)}`),
  ];
}

function replayLines({ text, replay }: { text: string; replay: string }): string[] {
  return [text, `  ${replay}`];
}

function paragraphs(groups: string[][]): string {
  return groups
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join("\n"))
    .join("\n\n");
}
