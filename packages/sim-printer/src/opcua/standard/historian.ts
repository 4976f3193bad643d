import { isDeepStrictEqual } from "node:util";
import {
  type BaseNode,
  EventNotifierFlags,
  type IEventData,
  type UAObject,
  type UAVariable,
} from "node-opcua-address-space";
import { AccessLevelFlag } from "node-opcua-client";
import { HISTORY } from "../limits.ts";
import type { Timed } from "./history-range.ts";

export interface PastValue extends Timed {
  /** Undefined where there was no reading. */
  value: unknown;
}

export interface PastEvent extends Timed {
  event: IEventData;
}

/**
 * The latest values and events, in memory. node-opcua's own historian keeps no events, and only one value to a
 * millisecond.
 */
export class Historian {
  readonly #values = new Map<BaseNode, PastValue[]>();
  readonly #events: PastEvent[] = [];
  readonly #notifiers = new Set<BaseNode>();

  /** Returns the function that records the variable's present value. It keeps only changes. */
  recorderOf(variable: UAVariable): (value: unknown, atMs: number) => void {
    variable.historizing = true;
    variable.accessLevel |= AccessLevelFlag.HistoryRead;
    variable.userAccessLevel = variable.accessLevel;
    const values = this.#values.get(variable) ?? [];
    this.#values.set(variable, values);
    return (value, atMs) => {
      if (values.length > 0 && isDeepStrictEqual(values.at(-1)!.value, value)) return;
      if (values.push({ atMs, value }) > HISTORY.values) values.shift();
    };
  }

  /** Lets clients read the events through this object. */
  addNotifier(notifier: UAObject): void {
    notifier.setEventNotifier(notifier.eventNotifier | EventNotifierFlags.HistoryRead);
    this.#notifiers.add(notifier);
  }

  recordEvent(event: IEventData, atMs: number): void {
    if (this.#events.push({ atMs, event }) > HISTORY.events) this.#events.shift();
  }

  valuesOf(node: BaseNode): readonly PastValue[] | undefined {
    return this.#values.get(node);
  }

  eventsOf(node: BaseNode): readonly PastEvent[] | undefined {
    return this.#notifiers.has(node) ? this.#events : undefined;
  }
}
