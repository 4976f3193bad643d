import type { Action, Phase, Verdict } from "@bedtwin/scene";
import type { AddressSpace, UAAlarmConditionEx, UAObject } from "node-opcua-address-space";
import { DataType, NodeId, StatusCodes } from "node-opcua-client";
import type { Controller } from "../../controller.ts";
import { type Sensors, TORQUE_LIMIT_NM } from "../../sensors.ts";
import { objectType } from "./companions.ts";
import { at } from "./values.ts";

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

  constructor(machine: UAObject) {
    const addressSpace = machine.addressSpace as AddressSpace;
    addressSpace.installAlarmsAndConditionsService();
    const source = at(machine, "Notification/Messages");
    // Events rise along these, so a client may subscribe to any of them.
    for (const [notifier, below] of [
      [addressSpace.rootFolder.objects.server, machine],
      [machine, at(machine, "Notification")],
      [at(machine, "Notification"), source],
    ]) {
      below.setEventNotifier(1);
      notifier.addReference({
        referenceType: below === source ? "HasEventSource" : "HasNotifier",
        nodeId: below,
      });
    }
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
      const branch = alarm.currentBranch();
      branch.setAckedState(true);
      // node-opcua drops an acknowledged alarm from the clients' lists, though it is still active.
      alarm.on("acknowledged", () => {
        if (!branch.getActiveState()) return;
        branch.setRetain(true);
        alarm.raiseConditionEvent(branch, true);
      });
      this.#nodes.set(name, alarm);
    }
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
    const retain = !branch.getAckedState();
    alarm.raiseNewCondition({
      severity: branch.getSeverity(),
      ...cause,
      retain,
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
