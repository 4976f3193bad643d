import { html, kindName, type Markup, table } from "@bedtwin/monitor/reporting";
import { number } from "@bedtwin/scene";
import type { Campaign } from "../definition/read.ts";
import type { NullableEstimate } from "../estimates.ts";
import { MEASURE_NAMES, type MeasureName, MEASURES } from "../measures/measures.ts";
import type { Comparison, Miss, MonitorSummary } from "../summary.ts";
import { basisText, intervalText, pText, measureValueText } from "../number-text.ts";
import { TEST_NAMES } from "./sentences.ts";

export function badge(passed: boolean): Markup {
  return html`<span class="grade ${passed ? "good" : "reject"}">${passed ? "✓ Pass" : "✕ Fail"}</span>`;
}

export function criteriaTable({ criteria }: MonitorSummary): Markup {
  const rows = criteria.map(({ passed, title, result, interval, required, basis }) => [
    badge(passed),
    title,
    html`<strong>${result}</strong>`,
    interval,
    required,
    basis,
  ]);
  return table(["Verdict", "Criterion", "Result ", "95% interval ", "Required", "Evidence"], rows);
}

export function measuresTable({ measures }: MonitorSummary): Markup {
  const rows = MEASURE_NAMES.map((name) => [
    MEASURES[name].title,
    measureValueText(name, measures[name].value),
    intervalText(name, measures[name]),
    basisText(name, measures[name]),
  ]);
  return table(["Measure", "Result ", "95% interval ", "Evidence"], rows);
}

export function kindsTable({ kinds }: MonitorSummary): Markup {
  const names = ["incidentRecall", "withinTwoLayers", "alarmed", "delayLayers"] as const;
  const rows = kinds.map(({ kind, measures }) => [
    kindName(kind),
    number(measures.incidentRecall.of),
    ...names.map((name) => stacked(name, measures[name])),
  ]);
  return table(["Kind", "Visible ", "Found ", "Within two layers ", "Alarmed ", "Delay "], rows);
}

export function sweepsTable({ sweeps }: MonitorSummary, campaign: Campaign): Markup {
  const names = [
    "withinTwoLayers",
    "falseAlarmsPer1000",
    "metalIou",
    "verdictMs",
    "partsSaved",
    "hoursSaved",
  ] as const;
  const rows = sweeps.map(({ name, builds, layers, measures }, at) => {
    const { machine, look } = campaign.sweeps[at];
    const looks = [look].flat();
    return [
      html`${name}<small
          >${machine.map((each) => each.name).join(", ")};
          ${looks.length > 2 ? `${looks.length} looks` : looks.join(", ")}</small
        >`,
      number(builds),
      number(layers),
      ...names.map((measure) => stacked(measure, measures[measure])),
    ];
  });
  const headings = [
    "Found in time ",
    "False alarms/1,000 ",
    "Metal IoU ",
    "Verdict ",
    "Parts saved ",
    "Time saved ",
  ];
  return table(["Sweep", "Builds ", "Layers ", ...headings], rows);
}

export function comparisonTable({ measures }: MonitorSummary, against: Comparison): Markup {
  const rows = against.differences.map((difference) => {
    const { measure: name, p, adjustedP, better, test, isTooSmall } = difference;
    return [
      MEASURES[name].title,
      stacked(name, measures[name]),
      stacked(name, against.measures[name]),
      stacked(name, difference),
      html`${pText(p)}<small>${TEST_NAMES[test]}</small>`,
      pText(adjustedP),
      better
        ? html`<strong>${better === "first" ? "First" : "Second"}</strong>`
        : isTooSmall
          ? "Too few builds differ"
          : "Not shown",
    ];
  });
  return table(["Measure", "First ", "Second ", "Difference ", "p ", "Holm-adjusted p ", "Better"], rows);
}

export function replaysTable(misses: Miss[]): Markup {
  const rows = misses.map(({ sweep, number: build, text, replay }) => [
    `${sweep} ${build}`,
    html`${text}<small><code>${replay}</code></small>`,
  ]);
  return table(["Build", "What happened, and how to see it"], rows, 50, "are in summary.json");
}

/** A value over its interval. */
function stacked(name: MeasureName, measured: NullableEstimate): Markup | string {
  if (measured.value === null) return "–";
  return html`${measureValueText(name, measured.value)}<small>${intervalText(name, measured)}</small>`;
}
