import type { PrinterState } from "@bedtwin/protocol";
import { type Action, type Phase, PHASES, type Verdict } from "@bedtwin/scene";
import type { ClientAccess } from "../opcua/address.ts";
import { connect } from "../opcua/connect.ts";
import type { OpcUaConnection } from "../opcua/connection.ts";
import { isAmong, listOf, type NodeMap, type Scalar } from "./node-map.ts";
import type { NodeCommand, MappedNodes } from "./nodes.ts";

/** What a machine's nodes say at one instant. */
export interface MachineState {
  job: string;
  /** Counts from 1. */
  layer: number;
  layerCount?: number;
  /** Undefined while no picture is ready. */
  phase?: Phase;
  state: PrinterState;
}

export type Signal = keyof NodeMap["verdict"];

const STATES = ["paused", "completed", "stopped", "crashed"] as const;

/** A machine as its node map describes it, over one connection. */
export class MappedMachine {
  readonly nodes: MappedNodes;
  readonly #connection: OpcUaConnection;
  readonly #map: NodeMap;
  readonly #commands = new Map<string, NodeCommand[]>();

  private constructor(connection: OpcUaConnection, nodes: MappedNodes, map: NodeMap) {
    this.nodes = nodes;
    this.#connection = connection;
    this.#map = map;
  }

  static connect(address: string, access: ClientAccess, map: NodeMap): Promise<MappedMachine> {
    return connect(address, access, async (connection) => {
      const { MappedNodes } = await import("./nodes.ts");
      const machine = new MappedMachine(connection, new MappedNodes(connection, map.namespace), map);
      if ("node" in map.frames) await machine.nodes.readLarge("frames.node", map.frames.node);
      for (const [signal, steps] of Object.entries(map.verdict)) {
        const commands = listOf(steps).map((step) => machine.nodes.command(`verdict.${signal}`, step));
        machine.#commands.set(signal, await Promise.all(commands));
      }
      return machine;
    });
  }

  /** Undefined while any of the nodes has no good value. */
  async read(): Promise<MachineState | undefined> {
    const { job, layer, layerCount, countsFrom, phase, state } = this.#map;
    const phaseNode = typeof phase === "string" ? undefined : phase.node;
    const values = await this.nodes.read({ job, layer, layerCount, phase: phaseNode, state: state?.node });
    if (Object.values(values).includes(undefined)) return undefined;
    return {
      job: String(values.job ?? "").trim(),
      layer: this.#whole("layer", values.layer) + 1 - countsFrom,
      layerCount: layerCount ? this.#whole("layerCount", values.layerCount) || undefined : undefined,
      phase:
        typeof phase === "string"
          ? phase
          : PHASES.find((each) => isAmong(values.phase as Scalar, phase[each])),
      state: STATES.find((each) => isAmong(values.state as Scalar, state?.[each])) ?? "building",
    };
  }

  /** Takes one step of a signal, and returns the status code's name if the machine refuses it. */
  async take(signal: Signal, step: number, verdict: Verdict): Promise<string | undefined> {
    const { layer, phase, action, reason } = verdict;
    const filled: Record<string, Scalar> = {
      $layer: layer - 1 + this.#map.countsFrom,
      $phase: phase,
      $action: action,
      $reason: reason,
    };
    const fill = (value: Scalar): Scalar =>
      Object.hasOwn(filled, String(value)) ? filled[String(value)] : value;
    const status = await this.#commands.get(signal)![step](fill);
    return status.isGoodish() ? undefined : status.name;
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  #whole(field: string, value: unknown): number {
    if (Number.isSafeInteger(Number(value))) return Number(value);
    throw this.nodes.mistake(field, `gives ${JSON.stringify(String(value).slice(0, 40))} for a whole number`);
  }
}

/** What a machine can be told in place of an action: a recoat that it cannot be asked for needs a person. */
export function actionFor({ verdict }: NodeMap, action: Action): Action {
  return action === "recoat" && listOf(verdict.recoat).length === 0 ? "pause" : action;
}
