import { plural } from "@bedtwin/scene/words";
import {
  CAVEAT,
  type Comparison,
  describeCurve,
  describeDifference,
  describeMeasure,
  describeRegression,
  type Miss,
  type SearchReport,
  type Validation,
} from "@bedtwin/validation";
import { printable, table } from "./table.ts";

/** The rest are in the report. */
const SHOWN_MISSES = 3;
const SHOWN_NEW_MISTAKES = 10;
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
    ...(against ? comparisonParagraphs(validation, against) : []),
    against?.newlyMissed[0] || against?.newFalseAlarms[0]
      ? []
      : misses.slice(0, SHOWN_MISSES).flatMap(replayLines),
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

function comparisonParagraphs(first: Validation, second: Comparison): string[][] {
  const judged = new Set(first.criteria.map(({ criterion }) => criterion?.measure));
  const declined = new Set(second.regression.declines.map(({ measure }) => measure));
  const [verdict, ...declines] = describeRegression(second);
  const others = second.differences
    .filter(({ measure, better }) => !declined.has(measure) && (better ?? judged.has(measure)))
    .map((difference) => `  ${describeDifference(difference, first, second)}`);
  return [
    [
      `Against ${second.monitor}, which ${second.passed ? "passes" : "fails"}, on the same ${plural(second.pairs, "build")}:`,
      verdict,
      ...declines.map((line) => `  ${line}`),
      ...(others.length > 0 ? ["Other measures:", ...others] : []),
    ],
    newMistakeLines("Faults newly missed", second.newlyMissed),
    newMistakeLines("New false alarms", second.newFalseAlarms),
  ];
}

function newMistakeLines(title: string, misses: Miss[]): string[] {
  if (misses.length === 0) return [];
  const rest = misses.length > SHOWN_NEW_MISTAKES ? `; the first ${SHOWN_NEW_MISTAKES} follow` : "";
  return [`${title}: ${misses.length}${rest}`, ...misses.slice(0, SHOWN_NEW_MISTAKES).flatMap(replayLines)];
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
