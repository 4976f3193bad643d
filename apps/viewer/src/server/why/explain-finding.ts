import { basename } from "node:path";
import type { Grounds, LimitReading, Rule } from "@bedtwin/monitor";
import { number, plural } from "@bedtwin/scene";
import type { FindingExplanation } from "./api.ts";
import type { FindingContext } from "./finding-context.ts";

type Evidence = Grounds["evidence"];

const SOURCES: Record<Exclude<Grounds["source"], "model">, string> = {
  "small-lump":
    "A rule found it, and not the model: after a recoat, a small dark spot on level powder is debris.",
  soot: "A rule found it, and not the model: powder beside the melt has darkened since this layer's recoat.",
  reference:
    "It comes from holding the metal that was seen against the plan, and not from a score for defects.",
  camera: "It comes from the checks of the camera, and not from the model.",
};

const EASED: Record<NonNullable<Grounds["easedBy"]>, string> = {
  futile:
    "A recoat would not help, as the layer is melted or recoats have failed. So it is only worth an alarm.",
  accepted:
    "The build was paused for this lately and went on, and it is no worse. So it is only worth an alarm.",
  reported: "Its alarm has sounded already, and sounds only once.",
};

const ACTIONS: Record<Rule["action"], string> = {
  continue: "no action",
  alarm: "an alarm",
  recoat: "a recoat",
  pause: "a pause",
};

/** Each condition of a rule, as what it wants and what was so. */
const CONDITIONS: { [Name in keyof Evidence]: (wanted: Evidence[Name], found: Evidence[Name]) => string } = {
  phase: (wanted) => `the frame is after ${wanted}`,
  layers: (wanted, found) => `the finding shows in at least ${plural(wanted, "layer")} (now ${found})`,
  grossLayers: (wanted, found) =>
    `half the section is wrong for ${plural(wanted, "layer")} running (now ${found})`,
  areaMm2: (wanted, found) => `it covers at least ${number(wanted)} mm² (now ${amount(found, "mm²")})`,
  confidence: (wanted, found) => `its confidence is at least ${wanted} (now ${amount(found)})`,
  patches: (wanted, found) => `at least ${wanted} patches of 9 mm hold its kind (now ${found})`,
  onPart: either("it touches a part", "it touches no part"),
  growing: either("it grows steadily", "it does not grow steadily"),
  stuck: either("recoats have failed to clear it", "recoats have not yet failed"),
  bladeHit: either("the blade has just hit it", "the blade has not just hit it"),
  usual: either(
    "it is the soot that this build always leaves",
    "it is more soot than this build has left so far",
  ),
};

export function explainFinding(found: FindingContext): FindingExplanation {
  const { summary, readings, scoredAs } = found.grounds;
  return {
    summary: `${summary}.`,
    source: sourceOf(found),
    readings: readings.map(({ name, value, limit, unit }) => ({
      name,
      value: amount(value, unit),
      limit: amount(limit, unit),
    })),
    ruling: rulingOf(found),
    hasHeat: scoredAs !== undefined,
  };
}

function sourceOf({ result, at, grounds: { source, scoredAs }, setup }: FindingContext): string {
  if (source !== "model") return SOURCES[source];
  const { kind, confidence } = result.defects[at];
  const scored = `The model ${basename(setup.model.name)} scored it as ${scoredAs}, with a confidence of ${amount(confidence)}.`;
  return kind === scoredAs ? scored : `${scored} Where it lies makes it ${kind}.`;
}

function rulingOf({
  result,
  at,
  grounds: { rule, evidence, action, easedBy },
  setup: { policy },
}: FindingContext): string[] {
  const kind = result.defects.at(at)?.kind ?? (result.judged ? "camera-moved" : "unjudged");
  const unmet = policy.rules[kind].filter(({ phase = result.phase }) => phase === result.phase);
  const sentences = rule
    ? [`The policy "${policy.name}" asks for ${ruleText(rule, evidence)}.`]
    : [
        `It meets no rule of the policy "${policy.name}", so it calls for no action.`,
        ...unmet.map((each) => `The policy asks for ${ruleText(each, evidence)}.`),
      ];
  if (easedBy) sentences.push(EASED[easedBy]);
  if (easedBy && easedBy !== "reported" && action === "continue") sentences.push(EASED.reported);
  if (action !== result.action)
    sentences.push(`This frame's verdict, ${result.action}, is for another finding.`);
  return sentences;
}

function ruleText({ action, ...conditions }: Rule, evidence: Evidence): string {
  const textOf = <Name extends keyof Evidence>(name: Name): string =>
    CONDITIONS[name](conditions[name] as Evidence[Name], evidence[name]);
  const texts = (Object.keys(conditions) as (keyof Evidence)[]).map(textOf);
  return texts.length > 0
    ? `${ACTIONS[action]} when ${texts.join(" and ")}`
    : `${ACTIONS[action]} on any such finding`;
}

function either(yes: string, no: string): (wanted: boolean, found: boolean) => string {
  return (wanted, found) => `${wanted ? yes : no}${wanted === found ? "" : " (not so now)"}`;
}

function amount(value: number, unit?: LimitReading["unit"]): string {
  if (unit === "%") return `${number(100 * value, value < 0.1 ? 1 : 0)}%`;
  if (unit) return `${number(value, value < 1 ? 2 : value < 100 ? 1 : 0)} ${unit}`;
  return number(value, Number.isInteger(value) && value > 1 ? 0 : 2);
}
