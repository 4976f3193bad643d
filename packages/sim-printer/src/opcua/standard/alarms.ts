import type { Action, Phase, Verdict } from "@bedtwin/scene";
import type {
  AddressSpace,
  BaseNode,
  IEventData,
  UAAlarmConditionEx,
  UAObject,
} from "node-opcua-address-space";
import { DataType, NodeId, StatusCodes } from "node-opcua-client";
import type { Controller } from "../../controller.ts";
import { type Sensors, TORQUE_LIMIT_NM } from "../../sensors.ts";
import type { Historian } from "./historian.ts";
import { objectType } from "./companion-specs.ts";
import { nodeAt } from "./values.ts";

const ALARMS = {
  Finding: "The monitor's latest verdict on a recoat or an exposure was not continue",
  Paused: "The printer is paused until an operator resumes it",
  MonitorLost: "The printer is paused until a monitor joins",
  RecoaterOverload: `The last stroke took more than ${TORQUE_LIMIT_NM} N·m`,
  RecoaterJammed: "The build has crashed",
};
type AlarmName = keyof typeof ALARMS;

/** From 1 to 1000. */
const SEVERITIES: Record<Action, number> = { continue: 0, alarm: 400, recoat: 500, pause: 700 };

interface Cause {
  message: string;
  severity: number;
}

/** The machine's alarms. Each is retained until it has both ended and been acknowledged. */
export class Alarms {
  readonly #nodes = new Map<AlarmName, UAAlarmConditionEx>();
  readonly #messages = new Map<AlarmName, string | undefined>();
  /** The latest event of each alarm that is retained. */
  readonly #retained = new Map<AlarmName, IEventData>();
  readonly #notifiers: UAObject[];

  constructor(machine: UAObject, history: Historian, nowMs: () => number) {
    const addressSpace = machine.addressSpace as AddressSpace;
    addressSpace.installAlarmsAndConditionsService();
    const source = nodeAt(machine, "Notification/Messages");
    // Events rise along these, so a client may subscribe to any of them.
    this.#notifiers = [
      addressSpace.rootFolder.objects.server,
      machine,
      nodeAt(machine, "Notification"),
      source,
    ];
    for (const [index, below] of this.#notifiers.slice(1).entries()) {
      below.setEventNotifier(1);
      this.#notifiers[index].addReference({
        referenceType: below === source ? "HasEventSource" : "HasNotifier",
        nodeId: below,
      });
    }
    for (const notifier of this.#notifiers) history.addNotifier(notifier);
    for (const [name, description] of Object.entries(ALARMS) as [AlarmName, string][]) {
      const alarm = addressSpace.getOwnNamespace().instantiateAlarmCondition(
        objectType(addressSpace, "tool:AlertType"),
        {
          nodeId: `s=Alarms.${name}`,
          browseName: name,
          description,
          conditionName: name,
          componentOf: source,
          conditionSource: source,
          inputNode: NodeId.nullNodeId,
        },
        { errorCode: { dataType: DataType.String, value: name } },
      );
      alarm.currentBranch().setAckedState(true);
      // Left to itself, node-opcua stops retaining an active alarm once it is acknowledged, and gives the events of
      // an acknowledgement or a comment the time of the event before.
      const raise = alarm.raiseConditionEvent.bind(alarm);
      let time: Date;
      alarm.raiseConditionEvent = (branch) => {
        time = new Date(nowMs());
        branch.setTime(time);
        branch.setReceiveTime(time);
        branch.setRetain(alarm.getEnabledState() && (branch.getActiveState() || !branch.getAckedState()));
        raise(branch, true);
      };
      (alarm as BaseNode).on("event", (event: IEventData) => {
        history.recordEvent(event, time.getTime());
        if (alarm.currentBranch().getRetain()) this.#retained.set(name, event);
        else this.#retained.delete(name);
      });
      this.#nodes.set(name, alarm);
    }
  }

  /** What a refresh sends again to a subscriber of this node. */
  retainedBelow(node: BaseNode): IEventData[] {
    return this.#notifiers.includes(node as UAObject) ? [...this.#retained.values()] : [];
  }

  follow(controller: Controller, sensors: Sensors): void {
    const verdicts = new Map<Phase, Verdict>();
    const update = (): void => {
      const { state, reason, isWaitingForMonitor, calendarMs, cycle } = controller;
      const torqueNm = sensors.readings?.torqueNm ?? 0;
      const overload = `The recoater took ${torqueNm.toFixed(1)} N·m in layer ${cycle.moment.layer}.`;
      const causes: Record<AlarmName, Cause | false | undefined> = {
        Finding: findingOf([...verdicts.values()]),
        Paused: state === "paused" && !isWaitingForMonitor && { message: reason, severity: 600 },
        MonitorLost: isWaitingForMonitor && { message: reason, severity: 700 },
        RecoaterOverload: torqueNm > TORQUE_LIMIT_NM && { message: overload, severity: 800 },
        RecoaterJammed: state === "crashed" && { message: reason, severity: 1000 },
      };
      for (const name of this.#nodes.keys()) this.#set(name, causes[name] || undefined, calendarMs);
    };
    controller.on("change", update).on("verdict", (verdict) => {
      verdicts.set(verdict.phase, verdict);
      update();
    });
    update();
  }

  /** A new message is a new occurrence, which wants acknowledging again. */
  #set(name: AlarmName, cause: Cause | undefined, atMs: number): void {
    const alarm = this.#nodes.get(name)!;
    if (cause?.message === this.#messages.get(name) || !alarm.getEnabledState()) return;
    this.#messages.set(name, cause?.message);
    const branch = alarm.currentBranch();
    if (cause) alarm.activateAlarm();
    else branch.setActiveState(false);
    alarm.raiseNewCondition({
      severity: branch.getSeverity(),
      ...cause,
      quality: StatusCodes.Good,
      time: new Date(atMs),
    });
  }
}

/** The gravest of the verdicts. */
function findingOf(verdicts: Verdict[]): Cause | undefined {
  return verdicts
    .map(({ action, reason }) => ({
      message: reason || `The monitor's verdict is ${action}.`,
      severity: SEVERITIES[action],
    }))
    .sort((a, b) => b.severity - a.severity)
    .find(({ severity }) => severity > 0);
}
