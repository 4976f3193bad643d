import type { Moment, Order, ScriptedAction } from "@bedtwin/scene";

/** The actions that a scenario still has to take, and every action that its build has seen. */
export class ActionScript {
  /** In their order, with the moments that make them come out the same again. */
  readonly taken: ScriptedAction[] = [];
  /** The next one is last. */
  readonly #pending: ScriptedAction[];

  constructor(actions: readonly ScriptedAction[]) {
    this.#pending = actions.toSorted(byMoment).toReversed();
  }

  /** The next action, if its moment has come. */
  due(now: Moment): ScriptedAction | undefined {
    const next = this.#pending.at(-1);
    return next && byMoment(next, now) <= 0 ? next : undefined;
  }

  advance(): void {
    this.#pending.pop();
  }

  /** Writes down an action, whoever asked for it. */
  record(order: Exclude<Order, { action: "pause" }>, { layer, phase, attempt }: Moment): void {
    const within = phase === "exposure" ? { phase } : attempt > 1 && { attempt };
    this.taken.push({ ...order, layer, ...within });
  }

  get pending(): ScriptedAction[] {
    return this.#pending.toReversed();
  }
}

type When = Pick<ScriptedAction, keyof Moment>;

function byMoment(a: When, b: When): number {
  const step = ({ phase, attempt = 1 }: When): number =>
    phase === "exposure" ? Number.MAX_SAFE_INTEGER : attempt;
  return a.layer - b.layer || step(a) - step(b);
}
