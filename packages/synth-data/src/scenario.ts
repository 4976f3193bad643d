import { type Locate, parseScenario, readScenario, type Scenario } from "@bedtwin/scene";
import { type FaultSpec, faultSchema } from "./faults/kinds.ts";

/** Reads a built-in scenario's name, a scenario or geometry file's path, or an object shaped like a scenario file. */
export function loadScenario(source: string | object, locate?: Locate): Promise<Scenario<FaultSpec>> {
  return typeof source === "string"
    ? readScenario(source, faultSchema, locate)
    : parseScenario(source, faultSchema, locate);
}
