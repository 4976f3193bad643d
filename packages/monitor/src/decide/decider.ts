import { type Action, ACTIONS, type Grid, type Moment } from "@bedtwin/scene";
import type { Grounds, PolicyDecision } from "../grounds.ts";
import type { FrameFinding } from "../measure/finding.ts";
import type { FrameResult, Incident } from "../result.ts";
import { evidenceOf, recentBladeHarm, patchesByKind } from "./evidence.ts";
import { IncidentTracker, type TrackedIncident } from "./incidents.ts";
import type { Policy } from "./policy/policy.ts";
import { type Evidence, strongestRule } from "./policy/rule.ts";
import { SootBaseline } from "./soot-baseline.ts";
import { reasonOf, suggestionOf } from "./reason-text.ts";

/** For this many layers after a pause, the same trouble pauses again only if it has grown this much. */
const GRACE_LAYERS = 50;
const WORSE = { times: 1.5, mm2: 10 };

/** An incident that has alarmed does so again once it is this many times as large. */
const FAR_WORSE = 5;

export type Decision = Pick<
  FrameResult,
  "action" | "reason" | "suggestion" | "confirm" | "incidents" | "notify" | "grounds"
>;

/** What one incident asks for in one frame. */
interface ActionRequest extends PolicyDecision, Pick<Decision, "reason" | "suggestion"> {
  track: TrackedIncident;
  isNews: boolean;
  harm: number;
}

/** Decides what the printer should do. One instance follows one build. */
export class Decider {
  readonly #grid: Grid;
  readonly #policy: Policy;
  readonly #incidents: IncidentTracker;
  readonly #soot = new SootBaseline();
  /** What the operator was shown at a pause. If frames keep coming, the operator has chosen to resume. */
  #accepted: { incident: Incident; at: number; areaMm2: number; harm: number }[] = [];

  constructor(grid: Grid, strokeAxis: "x" | "y", policy: Policy, nextIncidentId?: () => number) {
    this.#grid = grid;
    this.#policy = policy;
    this.#incidents = new IncidentTracker(strokeAxis === "x" ? 1 : 0, nextIncidentId);
  }

  decide(moment: Moment, findings: FrameFinding[]): Decision {
    const tracks = this.#incidents.follow(moment.layer, findings);
    const { now } = this.#incidents;
    this.#accepted = this.#accepted.filter(({ at }) => now - at <= GRACE_LAYERS);
    const patches = patchesByKind(findings, this.#grid);
    const isSootUsual = !this.#soot.isExceeded(moment, findings);
    const requests = tracks.map((track) =>
      this.#request(moment, track, patches.get(track.incident.kind) ?? 0, isSootUsual),
    );

    // Among equally strong requests the newest incident comes first, since the operator has been told least about it.
    // Of those that began together, the surest does.
    const [first] = requests.toSorted(
      (a, b) =>
        rank(b.action) - rank(a.action) ||
        b.track.since - a.track.since ||
        b.evidence.confidence - a.evidence.confidence,
    );
    const { action = "continue", reason = "Nothing is wrong.", suggestion = "" } = first ?? {};
    if (action === "pause") {
      const shown = requests.map(({ track, evidence, harm }) => ({
        incident: track.incident,
        at: now,
        areaMm2: evidence.areaMm2,
        harm,
      }));
      this.#accepted.push(...shown);
    }
    return {
      action,
      reason,
      suggestion,
      confirm: this.#policy.confirm.includes(action),
      incidents: tracks.map(({ incident }) => incident),
      notify: requests.filter(({ isNews }) => isNews).map(noticeOf),
      ...(findings.length > 0 && { grounds: groundsOf(findings, requests) }),
    };
  }

  /** Goes through a stored frame's findings again, and then takes its incidents as they were stored. */
  recall(result: FrameResult, findings: FrameFinding[]): void {
    this.decide(result, findings);
    this.#incidents.adopt(result.incidents);
  }

  #request(
    { phase, attempt }: Moment,
    track: TrackedIncident,
    patches: number,
    isSootUsual: boolean,
  ): ActionRequest {
    const { incident } = track;
    const { kind } = incident;
    const { rules, maxRecoats } = this.#policy;
    const hasUsedAllRecoats =
      phase === "recoat" && attempt > maxRecoats && rules[kind].some(({ action }) => action === "recoat");
    // A defect that recoats failed to clear stays marked as stuck. A short feed does not, since each layer gets new
    // powder.
    track.stuck = hasUsedAllRecoats || (track.stuck && kind !== "short-feed");
    const harm = recentBladeHarm(track, this.#incidents);
    const evidence = evidenceOf(track, phase, harm, patches, kind === "spatter" && isSootUsual);

    const rule = strongestRule(rules[kind], evidence) ?? null;
    const wanted = rule?.action ?? "continue";
    const isFutile = wanted === "recoat" && (phase === "exposure" || track.stuck);
    const isAccepted = wanted === "pause" && this.#wasAccepted(incident, evidence, harm);
    const easedBy = isFutile ? "futile" : isAccepted ? "accepted" : undefined;
    const due = easedBy ? "alarm" : wanted;
    const isNews = needsNotice(track, due, evidence);
    if (due === "alarm" || due === "pause")
      track.told = Math.max(track.told, alarmLevel(track, evidence)) as TrackedIncident["told"];
    if (isNews) track.toldAreaMm2 = evidence.areaMm2;

    const reason = reasonOf(track, evidence);
    const suggestion = suggestionOf(track, due, evidence);
    if ((isNews && rank(due) >= rank(incident.action)) || incident.action === "continue") {
      track.incident = { ...incident, action: due, reason: `${reason}.`, suggestion };
    }
    // Each incident raises its alarm once, except that a frame which cannot be judged never gets `continue`.
    const isKnown = due === "alarm" && !isNews && kind !== "unjudged";
    return {
      track,
      isNews,
      harm,
      evidence,
      rule,
      easedBy: easedBy ?? (isKnown ? "reported" : undefined),
      action: isKnown ? "continue" : due,
      reason: isKnown ? `${reason}; already reported as incident ${incident.id}.` : `${reason}.`,
      suggestion,
    };
  }

  #wasAccepted({ id, kind, parts }: Incident, { areaMm2 }: Evidence, harm: number): boolean {
    return this.#accepted.some(
      (old) =>
        old.incident.kind === kind &&
        (old.incident.id === id ||
          kind === "short-feed" ||
          old.incident.parts.some((part) => parts.includes(part))) &&
        old.harm >= harm &&
        areaMm2 < WORSE.times * old.areaMm2 + WORSE.mm2,
    );
  }
}

/** In the order of the frame's defects, and then for the camera. */
function groundsOf(findings: FrameFinding[], requests: ActionRequest[]): Grounds[] {
  const rulings = new Map(
    requests.flatMap(({ track, evidence, rule, action, easedBy }) =>
      track.findings.map((finding): [FrameFinding, PolicyDecision] => [
        finding,
        { evidence, rule, action, ...(easedBy && { easedBy }) },
      ]),
    ),
  );
  return findings
    .toSorted((a, b) => Number(!a.defect) - Number(!b.defect))
    .map((finding) => ({ summary: finding.summary, ...finding.basis, ...rulings.get(finding)! }));
}

function noticeOf({ track, action, reason, suggestion }: ActionRequest): Decision["notify"][number] {
  return { id: track.incident.id, action, reason, suggestion };
}

function needsNotice(track: TrackedIncident, action: Action, evidence: Evidence): boolean {
  if (action === "alarm")
    return (
      track.told < alarmLevel(track, evidence) ||
      evidence.areaMm2 > FAR_WORSE * (track.toldAreaMm2 + WORSE.mm2)
    );
  return action === "pause" || rank(action) > rank(track.incident.action);
}

/** A part that keeps lifting or drifting will hit the blade, so it gets a second alarm when it starts to grow. */
function alarmLevel({ incident: { kind } }: TrackedIncident, { growing }: Evidence): TrackedIncident["told"] {
  return growing && (kind === "super-elevation" || kind === "deviation") ? 2 : 1;
}

function rank(action: Action): number {
  return ACTIONS.indexOf(action);
}
