import {
  CAVEAT,
  describeCurve,
  describeDifference,
  describeMeasure,
  type SearchReport,
  type Validation,
} from "@bedtwin/lab";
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
      `${passed ? "PASS" : "FAIL"}: ${monitor} in the campaign ${campaign} (seed ${seed}), ${builds} builds and ${layers} layers.`,
      ...failures,
    ],
    table(["", "Criterion", "Result", "95% interval", "Required"], rows),
    [
      ...SHOWN_MEASURES.filter((name) => measures[name].of > 0).map((name) =>
        describeMeasure(name, measures[name]),
      ),
      ...sizes,
    ],
    against ? comparisonLines(against) : [],
    misses.slice(0, SHOWN_MISSES).flatMap(replayLines),
    [`Report: ${page}, with JSON and JUnit XML beside it.`, CAVEAT],
  ]);
}

export function searchText({ monitor, campaign, builds, misses, healthy }: SearchReport): string {
  const stopped = healthy?.type === "false-pause";
  return paragraphs([
    [`Tried ${monitor} on ${builds} builds like those of the campaign ${campaign}.`],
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

function comparisonLines({
  monitor,
  passed,
  pairs,
  differences,
}: NonNullable<Validation["against"]>): string[] {
  const clear = differences.filter(({ better }) => better);
  return [
    `Against ${monitor}, which ${passed ? "passes" : "fails"}, on ${pairs} builds${clear.length > 0 ? ", by how much:" : ": no difference is significant."}`,
    ...clear.map(
      (difference) =>
        `  ${difference.better === "first" ? "better" : "worse "}  ${describeDifference(difference)}`,
    ),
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
