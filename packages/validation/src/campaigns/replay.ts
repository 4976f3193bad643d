import { isDeepStrictEqual } from "node:util";
import { commandLine, lookSchema, type Scenario, scenarioYaml, withMachineName } from "@bedtwin/scene";
import { loadScenario } from "@bedtwin/synth-data";
import { isOwnMonitor, type MonitorChoice, monitorSettingsOf, withoutSecrets } from "../monitors/choice.ts";
import type { BuildTrial } from "./trial/test-printer.ts";

/** A scenario file that builds the same again, with the trial's recoats and its operator's actions scripted. */
export async function replayText({ simulation, layerCount }: BuildTrial, comment: string): Promise<string> {
  const recording = withMachineName(simulation.recording());
  const { machine, parts, actions } = recording;
  const ending = layerCount < simulation.plan.layerCount ? [{ action: "abort", layer: layerCount + 1 }] : [];
  const blank = await loadScenario({ parts: [{ id: 1, shape: "sphere", diameterMm: 1 }] });
  const short = {
    ...recording,
    machine: typeof machine === "string" ? machine : changesOf(machine, { look: lookSchema.parse({}) }),
    parts: parts.map((part) =>
      changesOf(part, { ...blank.parts[0], id: null, shape: null, diameterMm: null }),
    ),
    actions: [...actions, ...ending],
  };
  return scenarioYaml(
    changesOf(short, { ...blank, machine: null, layerUm: null, link: [] }) as Scenario<unknown>,
    comment,
  );
}

/** The script holds all that the verdicts led to, so the replay needs none acted on, whichever monitor gave them. */
export function replayCommand(file: string, layer: number, choice: MonitorChoice): string {
  const settings = monitorSettingsOf(choice).flatMap(([flag, value]) => [`--${flag}`, value]);
  const judged = isOwnMonitor(choice) ? settings : ["--monitor", withoutSecrets(choice.monitor!)];
  return commandLine("demo", file, "--layer", layer, "--observe-only", ...judged);
}

/** Without the fields that have their usual values. */
function changesOf(fields: object, usual: object): object {
  const changes = Object.entries(fields).flatMap(([name, value]) => {
    const other = usual[name as keyof object];
    if (isDeepStrictEqual(value, other)) return [];
    return [[name, isFields(value) && isFields(other) ? changesOf(value, other) : value]];
  });
  return Object.fromEntries(changes);
}

function isFields(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
