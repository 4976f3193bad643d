import { type Action, ACTIONS, type Moment } from "@bedtwin/scene";
import type { Defect } from "../result.ts";
import type { Finding } from "./finding.ts";
import { meetAlong, samePlace, type Trouble, Troubles } from "./troubles.ts";

const MAX_RECOATS = 2;
/** Lifted metal, or a gross deviation, pauses the build when this many layers have shown it. */
const LASTING_LAYERS = 3;
/** For this many layers after a pause, the same trouble pauses again only if it has grown this much. */
const GRACE_LAYERS = 50;
const WORSE = { times: 1.5, mm2: 10 };

export interface Decision {
  action: Action;
  reason: string;
}

/** What lifted metal has done to the blade, mildest first. */
const HARM = { none: 0, nick: 1, jolt: 2 };

/** What one trouble asks for. */
interface Request extends Decision {
  trouble: Trouble;
  harm: number;
}

/** Decides what the printer should do. One instance follows one build. */
export class Decider {
  readonly #acrossStroke: 0 | 1;
  readonly #troubles = new Troubles();
  /** What the operator has been shown at a pause. That frames still come means that they chose to go on. */
  #accepted: { defect: Defect; at: number; harm: number }[] = [];
  /** Debris that recoats did not move. */
  #stuck: Defect[] = [];

  constructor(strokeAxis: "x" | "y") {
    this.#acrossStroke = strokeAxis === "x" ? 1 : 0;
  }

  decide(moment: Moment, findings: Finding[]): Decision {
    const troubles = this.#troubles.follow(moment.layer, findings);
    const { now, open } = this.#troubles;
    this.#accepted = this.#accepted.filter(({ at }) => now - at <= GRACE_LAYERS);
    this.#stuck = this.#stuck.filter((debris) => open.some(({ defect }) => samePlace(defect, debris)));

    const requests = troubles.map((trouble) => this.#unlessAccepted(this.#request(moment, trouble)));
    // Of equal requests, the newest trouble is the one that the operator does not know of yet.
    const [first] = requests.toSorted(
      (a, b) => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action) || b.trouble.since - a.trouble.since,
    );
    if (!first) return { action: "continue", reason: "Nothing is wrong." };
    if (first.action === "pause") {
      this.#accepted.push(
        ...requests.map(({ trouble, harm }) => ({ defect: trouble.defect, at: now, harm })),
      );
    }
    return { action: first.action, reason: first.reason };
  }

  #request({ phase, attempt }: Moment, trouble: Trouble): Request {
    const { defect, summary, layers, grossLayers } = trouble;
    const harm = defect.kind === "super-elevation" ? this.#freshHarm(defect) : HARM.none;
    const ask = (action: Action, rest = ""): Request => ({
      action,
      reason: `${summary}${rest}.`,
      trouble,
      harm,
    });
    switch (defect.kind) {
      case "short-feed":
        if (phase === "exposure") return ask("alarm", ", and the layer is already melted");
        if (attempt <= MAX_RECOATS) return ask("recoat", ": recoat the layer");
        return ask("pause", `, after ${attempt - 1} more recoats: check the dose and the powder supply`);
      case "debris":
        if (phase === "exposure") return ask("alarm");
        if (!this.#stuck.some((debris) => samePlace(debris, defect))) {
          if (attempt <= MAX_RECOATS) return ask("recoat", ": recoat to sweep it away");
          this.#stuck.push(defect);
        }
        return ask("alarm", ", and recoating does not move it");
      case "super-elevation":
        if (harm > HARM.none)
          return ask("pause", ", and the blade has hit it: exclude the part and check the blade");
        if (layers < LASTING_LAYERS) return ask("alarm");
        return ask("pause", `, for ${layers} layers now: exclude the part before the blade hits it`);
      case "deviation":
        return grossLayers < LASTING_LAYERS
          ? ask("alarm")
          : ask("pause", ": inspect the part, or exclude it");
      default:
        return ask("alarm");
    }
  }

  /** Looks for a jolt, or a streak in this lane, that has appeared in this layer or the one before. */
  #freshHarm(lifted: Defect): number {
    const { now, open } = this.#troubles;
    // What the very first layer shows may be old.
    const fresh = open.filter(({ since }) => since > 1 && since >= now - 1).map(({ defect }) => defect);
    if (fresh.some(({ kind }) => kind === "hopping")) return HARM.jolt;
    const nicked = fresh.some(
      (defect) => defect.kind === "streak" && meetAlong(this.#acrossStroke, defect, lifted),
    );
    return nicked ? HARM.nick : HARM.none;
  }

  #unlessAccepted(request: Request): Request {
    if (request.action !== "pause") return request;
    const { defect, summary } = request.trouble;
    const accepted = this.#accepted.some(
      (old) =>
        sameCause(old.defect, defect) &&
        old.harm >= request.harm &&
        defect.areaMm2 < WORSE.times * old.defect.areaMm2 + WORSE.mm2,
    );
    return accepted
      ? { ...request, action: "alarm", reason: `${summary}, much as at the last pause.` }
      : request;
  }
}

function sameCause(a: Defect, b: Defect): boolean {
  if (a.kind !== b.kind) return false;
  return a.kind === "short-feed" || a.parts.some((id) => b.parts.includes(id)) || samePlace(a, b);
}
