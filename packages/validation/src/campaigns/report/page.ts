import { definitions, html, legend, type Markup, table, wholePage } from "@bedtwin/monitor/reporting";
import { plural } from "@bedtwin/scene";
import type { Campaign } from "../definition/read.ts";
import type { Comparison, Validation } from "../summary.ts";
import { PAUSE_HOURS } from "../trial/operator.ts";
import { curvePlot } from "./curve-plot.ts";
import { gallery } from "./gallery.ts";
import { CAVEAT, describeRegression } from "./sentences.ts";
import {
  badge,
  comparisonTable,
  criteriaTable,
  kindsTable,
  measuresTable,
  replaysTable,
  sweepsTable,
} from "./tables.ts";

const STYLE = `
.caveat { margin: 0 0 1.2rem; padding: .5rem .9rem; border-left: 4px solid #e69f00; background: #fdf4df }
small { display: block; font-size: .82rem; color: #50565e }
code { display: block; font: .88rem/1.5 ui-monospace, "Liberation Mono", monospace; overflow-wrap: anywhere; user-select: all }
td.words { max-width: none }
.figure + .words { padding-left: 1.5rem }
.plots { gap: 1.4rem 1.6rem }
.plots figure { break-inside: avoid }
.plots figcaption { text-align: left }
figcaption strong { color: #16191d }
path.observed { stroke: #16191d; stroke-width: 13; stroke-linecap: round }
.figure { padding-left: 1rem }
path.band { fill: #cfe3f1 }
path.hit { stroke: #0072b2; stroke-width: 2.5; fill: #0072b2 }
path.miss { stroke: #7a2a00; stroke-width: 2.5; fill: #7a2a00 }
`;

const TERMS = [
  [
    "Found",
    "A finding has the fault's kind, is in one of its layers, and has a quarter of its box within 2 mm of the fault's.",
  ],
  [
    "Visible",
    "At least 2 pixels wide, and different from its surroundings by 3% and by 6 times the noise. Delay counts from then.",
  ],
  [
    "False alarm",
    "A layer with a verdict other than continue that no true finding supports. False pauses are among them.",
  ],
  [
    "Warning",
    "Layers from the first true alarm about a part's warp to its collision in the same build with no monitor.",
  ],
  [
    "Saved",
    `Against that same build, with lost parts made again. At a pause, which costs ${60 * PAUSE_HOURS} minutes, an operator mends what shows and resumes.`,
  ],
  [
    "Intervals",
    "95%, from the spread between builds, since the layers of one build are not independent. Curves take each fault as a trial of its own.",
  ],
];

export async function campaignReportPage(
  validation: Validation,
  campaign: Campaign,
  folder: string,
): Promise<string> {
  const { monitor, passed, builds, layers, criteria, kinds, curves, misses, failures, against } = validation;
  const failed = criteria.filter((check) => !check.passed).length;
  const verdict = passed
    ? `It meets all ${criteria.length} criteria`
    : `It fails ${failed} of ${criteria.length} criteria`;
  const body = html`<p class="kicker">
      Validation report · campaign ${campaign.name} · seed ${campaign.seed}
    </p>
    <h1>${monitor}</h1>
    <p class="summary">
      ${badge(passed)} <strong>${verdict}</strong>, over ${plural(builds, "build")} and
      ${plural(layers, "layer")}.
    </p>
    <p class="caveat">${CAVEAT}</p>
    ${criteriaTable(validation)}
    ${section("Builds that the monitor did not see through", failures.length > 0 && failuresTable(validation))}
    ${section("Against a second monitor", against && comparison(validation, against))}
    ${section("Faults that only the second monitor found", against?.newlyMissed[0] && replaysTable(against.newlyMissed))}
    ${section("False alarms that only the first raised", against?.newFalseAlarms[0] && replaysTable(against.newFalseAlarms))}
    ${section("What it finds", kinds.length > 0 && kindsTable(validation))}
    ${section("How small", curves.length > 0 && plots(validation))}
    ${section("Worst misses", builds > 0 && (await gallery(misses, folder)))}
    ${section("All measures", builds > 0 && measuresTable(validation))}
    ${section("By sweep", builds > 0 && sweepsTable(validation, campaign))}
    ${section("How to read this report", definitions(TERMS))}`;
  return wholePage(`${monitor}: validation by the campaign ${campaign.name}`, body, STYLE);
}

function section(title: string, content?: Markup | false): Markup | "" {
  return content
    ? html`<h2>${title}</h2>
        ${content}`
    : "";
}

function failuresTable({ failures }: Validation): Markup {
  const rows = failures.map(({ sweep, number, failure }) => [
    `${sweep} ${number}`,
    `The monitor ${failure}.`,
  ]);
  return table(["Build", "What happened"], rows, 10, "are in summary.json");
}

function comparison(validation: Validation, against: Comparison): Markup {
  const monitors = [
    ["First", html`${validation.monitor}`],
    ["Second", html`${against.monitor} ${badge(against.passed)}`],
  ];
  const [verdict, ...declines] = describeRegression(against);
  return html`${definitions(monitors)}
    <p>${verdict}</p>
    <ul>
      ${declines.map((line) => html`<li>${line}</li>`)}
    </ul>
    <p class="note">
      Differences are over the ${plural(against.pairs, "build")} that both saw through. These tests are
      two-sided, and cover every measure. A monitor is called better where p, adjusted by Holm's method, is
      under 0.05.
    </p>
    ${comparisonTable(validation, against)}
    <h3 class="rest">The second monitor's criteria</h3>
    ${criteriaTable(against)}`;
}

function plots({ curves }: Validation): Markup {
  return html`<p class="note">
      The probability that a fault, visible or not, is found within two layers, against its size when it
      began. Each dot is the share found among faults of about that size. The fit is logistic in the logarithm
      of size. a50 and a90 are found half the time and nine times in ten; a90/95 is a90's upper 95% bound.
    </p>
    ${legend({ hit: "Found", miss: "Missed", measured: "Fit", band: "One-sided 95% bounds", limit: "a90/95" })}
    <div class="plots">${curves.map(curvePlot)}</div>`;
}
