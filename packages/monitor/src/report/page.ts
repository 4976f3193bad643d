import { ACTIONS, few, number, plural } from "@bedtwin/scene";
import type { Store } from "../store/store.ts";
import { bedMap } from "./bed-map.ts";
import { factsOf, settingsOf } from "./facts.ts";
import { heightNote } from "./heights.ts";
import type { History, IncidentHistory } from "./history.ts";
import { incidentPicture } from "./incident-picture.ts";
import { definitions, html, legend, type Markup, table, wholePage } from "./markup.ts";
import { limitsText, partPlots } from "./part-plots.ts";
import { type PartGrade, GRADES, LASTING_LAYERS, type PartVerdict } from "./part-verdict.ts";
import { missedDefects, reviewCell, reviewLog, reviewSummary } from "./review-sections.ts";
import type { ReviewState } from "./review-state.ts";
import { cautionsOf, ending, findingsSummary } from "./summary.ts";
import { timeline } from "./timeline.ts";
import { capital, kindName, operatorText, PHASE_NAMES, range, time } from "./words.ts";

const MOST_PICTURES = 20;
const MOST_ROWS = 100;

const GRADE_WORDS: Record<PartGrade, [label: string, meaning: string]> = {
  reject: ["✕ Reject", "It was excluded, or differed from its reference enough to call for a pause."],
  incomplete: ["■ Incomplete", "The build ended before it was finished."],
  review: [
    "▲ Review",
    `A defect on it raised an alarm and was not cleared by a recoat, or lasted ${LASTING_LAYERS} layers.`,
  ],
  unverified: ["? Unverified", "Some of it was not seen, or not measured, so nothing can be said for it."],
  good: [
    "✓ Good",
    "All of its layers were judged and compared with their references, and none of the above applies.",
  ],
};

export async function reportPage(
  store: Store,
  history: History,
  verdicts: PartVerdict[],
  state: ReviewState,
  madeAt: string,
): Promise<string> {
  const { id, job } = history.build;
  const gravest = history.incidents.toSorted(
    (a, b) =>
      ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action) ||
      (a.pauseLayer ?? 0) - (b.pauseLayer ?? 0) ||
      Math.sign(b.parts.length) - Math.sign(a.parts.length) ||
      b.peakAreaMm2 - a.peakAreaMm2,
  );
  const pictured = toPicture(gravest);
  const footer = `@page { @bottom-left { content: "${history.isSimulated ? "Simulated build" : "Build"} ${id}, ${time(madeAt)}"; font: 8pt sans-serif; color: #555 } }`;
  const body = html`<svg height="0" aria-hidden="true">
      <pattern id="hatch" width="9" height="9" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
        <rect width="9" height="9" fill="#fff" />
        <rect width="3" height="9" fill="#8a9099" />
      </pattern>
    </svg>
    <p class="kicker">Quality report · build ${id}</p>
    <h1>${job.name}</h1>
    ${cautionsOf(history).map(([heading, text]) => html`<p class="caution"><strong>${heading}.</strong> ${text}</p>`)}
    ${summary(history, state)}
    <div class="overview">
      <div>
        ${definitions(factsOf(history))}${table(["Setting", "Value", "Taken from"], settingsOf(history))}
      </div>
      ${await bedMap(store, history, gravest.slice(0, MOST_ROWS), pictured)}
    </div>
    <h2>Parts</h2>
    ${partsTable(verdicts, state)}
    <h2>Course of the build</h2>
    ${legend({ judged: "Judged", unjudged: "Not judged", continue: "No alarm", alarm: "Alarm or recoat", pause: "Pause" })}
    ${timeline(history)}
    <h2>Incidents</h2>
    ${await incidents(store, history, gravest, pictured, state)} ${missedDefects(state)}
    <h2>Layers that could not be judged</h2>
    ${unjudged(history)}
    ${history.recordingName === undefined || history.actions.length > 0 ? operatorActions(history) : ""}
    ${reviewLog(id, state)} ${measurements(history, verdicts)}
    <div class="last">
      <h2>How to read this report</h2>
      ${verdicts.length > 0 ? definitions(GRADES.map((grade) => [badge(grade), GRADE_WORDS[grade][1]])) : ""}
      <p class="note">
        A camera sees the surface of each layer. It shows neither pores within a layer nor the material's
        strength, so this report does not replace inspection of the parts. Made by bedtwin, ${time(madeAt)}.
      </p>
      <h2>Sign-off</h2>
      <div class="sign">
        <span class="wide">Decision and remarks</span><span>Name</span><span>Signature</span><span>Date</span>
      </div>
    </div>`;
  return wholePage(`${job.name}: quality report of build ${id}`, body, footer);
}

/** The gravest that raised an alarm, taking the kinds in turn, so that many of one kind hide no other. */
function toPicture(gravest: IncidentHistory[]): IncidentHistory[] {
  const counts = new Map<string, number>();
  return gravest
    .filter(({ action }) => action !== "continue")
    .map((incident) => ({
      incident,
      turn: counts.set(incident.kind, (counts.get(incident.kind) ?? 0) + 1).get(incident.kind)!,
    }))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, MOST_PICTURES)
    .map(({ incident }) => incident);
}

function summary(history: History, state: ReviewState): Markup {
  const grades = GRADES.flatMap((grade) => {
    const parts = state.parts.filter(({ verdict }) => verdict === grade).length;
    return parts > 0 ? badge(grade, `: ${plural(parts, "part")}`) : [];
  });
  return html`<div class="summary">
    <p><strong>${ending(history)}.</strong> ${findingsSummary(history)}</p>
    ${grades}
    <p class="reviewers"><strong>Reviewers.</strong> ${reviewSummary(state)}</p>
  </div>`;
}

function partsTable(verdicts: PartVerdict[], { parts }: ReviewState): Markup {
  if (verdicts.length === 0)
    return html`<p>The build has no reference layers, so its parts are not known.</p>`;
  const layers = new Map(verdicts.map(({ id, layersMeasured }) => [id, layersMeasured]));
  const link = (id: number): Markup | number => (layers.get(id) ? html`<a href="#part-${id}">${id}</a>` : id);
  const rows = parts.map((part) => [
    html`${part.pieces.map((id, at) => [at > 0 && html`<br />`, link(id)])}`,
    html`<span class="name">${part.name}</span>`,
    badge(part.verdict),
    number(Math.max(...part.pieces.map((id) => layers.get(id)!))),
    part.reason,
    html`${reviewCell(part)}${part.missed > 0 && html`<span class="aside">${plural(part.missed, "missed defect")} on it</span>`}`,
  ]);
  return table(["Part ", "Name", "Verdict", "Layers ", "Reason", "Review"], rows);
}

async function incidents(
  store: Store,
  history: History,
  gravest: IncidentHistory[],
  shown: IncidentHistory[],
  state: ReviewState,
): Promise<Markup> {
  const reviewOf = (id: number): Markup => reviewCell(state.incidents.get(id)!);
  if (gravest.length + history.lateAlarms.length === 0) return html`<p>None.</p>`;
  const cards: Markup[] = [];
  for (const incident of shown.toSorted((a, b) => a.id - b.id)) {
    const picture = await incidentPicture(store, history, incident);
    cards.push(incidentCard(history, incident, reviewOf(incident.id), picture));
  }
  const rest = [
    ...history.lateAlarms.map(({ layer, reason, parts }) => [
      "–",
      "Late frame",
      "Alarm",
      layer,
      few([...new Set(parts)], 6),
      reason,
      "",
    ]),
    ...gravest
      .filter((incident) => !shown.includes(incident))
      .map(({ id, kind, action, firstLayer, lastLayer, parts, reason }) => [
        id,
        kindName(kind),
        action === "continue" ? "None" : capital(action),
        range(firstLayer, lastLayer),
        few(parts, 6),
        reason,
        reviewOf(id),
      ]),
  ];
  const key = `The second copy of each picture outlines what was found in yellow${history.parts.length > 0 ? ", and the planned sections in dark blue" : ""}.`;
  return html`${cards.length > 0 ? html`<p class="note">${key}</p>` : ""}${cards}
  ${rest.length > 0 && cards.length > 0 ? html`<h3 class="rest">Other incidents, the gravest first</h3>` : ""}
  ${rest.length > 0 ? table(["Incident ", "Kind", "Called for", "Layers ", "Parts", "Finding", "Review"], rest, MOST_ROWS, "are in the CSV of incidents") : ""}`;
}

function incidentCard(
  history: History,
  incident: IncidentHistory,
  review: Markup,
  picture: Markup | undefined,
): Markup {
  const { id, kind, action, parts, box, peakAreaMm2, reason, suggestion } = incident;
  const along = (axis: number): string => range(number(box![0][axis]), number(box![1][axis]));
  const facts = [
    ["Layers", layersText(history, incident)],
    ["Called for", `${capital(action)}${incident.pauseLayer ? `, in layer ${incident.pauseLayer}` : ""}`],
    ["Parts", box && history.parts.length > 0 ? few(parts, 12) || "None" : ""],
    ["Place", box ? `x ${along(0)} mm, y ${along(1)} mm` : ""],
    ["Largest area", box ? `${number(peakAreaMm2, 1)} mm²` : ""],
    ["Finding", reason],
    ["Suggestion", suggestion],
    ["Review", review],
  ];
  return html`<article class="incident">
    <div>
      <h3>Incident ${id}: ${kindName(kind)}</h3>
      ${definitions(facts.filter(([, value]) => value))}
    </div>
    ${picture ?? html`<p class="note">The store holds no picture of it.</p>`}
  </article>`;
}

function unjudged(history: History): Markup {
  const rows = history.unjudged.map((stretch) => [
    layersText(history, stretch),
    capital(stretch.phases.map((phase) => PHASE_NAMES[phase]).join(" and ")),
    stretch.reason,
  ]);
  return rows.length > 0
    ? table(["Layers ", "Frames", "Reason"], rows, MOST_ROWS, "are in the CSV of layers")
    : html`<p>None.</p>`;
}

function operatorActions(history: History): Markup {
  const rows = history.actions.map((action) => [
    `${action.layer}${heightNote(history, action.layer)}`,
    time(action.at),
    operatorText(action),
  ]);
  return html`<h2>Operator's actions</h2>
    ${rows.length > 0 ? table(["Layer ", "Time ", "Action"], rows) : html`<p>None were recorded.</p>`}`;
}

function measurements(history: History, verdicts: PartVerdict[]): Markup | "" {
  const cards = history.parts.flatMap((part, at) =>
    part.measured.layers.length === 0
      ? []
      : html`<article id="part-${part.id}">
          <h3>Part ${part.id}${part.name && `: ${part.name}`}${badge(verdicts[at].verdict)}</h3>
          <div class="plots">${partPlots(part, history)}</div>
        </article>`,
  );
  if (cards.length === 0) return "";
  return html`<h2>Measurements over height</h2>
    <p class="note">
      Area is corrected for the camera's bias. Match is 100% less the area on which metal and reference
      differ, as a share of the reference. The limits are those of a large, solid section:
      ${limitsText(history.build.job.grid)}. Thin and small sections may cross them with no fault, since the
      camera places an edge only to about a pixel; the bar above each plot shows where a defect was found.
    </p>
    ${legend({ measured: "Measured", reference: "Reference", limit: "Limit", marked: "Defect on the part", unjudged: "Not judged" })}
    ${cards}`;
}

function layersText(
  history: History,
  { firstLayer, lastLayer }: { firstLayer: number; lastLayer: number },
): string {
  return range(firstLayer, lastLayer) + heightNote(history, firstLayer, lastLayer);
}

function badge(grade: PartGrade, more = ""): Markup {
  return html`<span class="grade ${grade}">${GRADE_WORDS[grade][0]}${more}</span>`;
}
