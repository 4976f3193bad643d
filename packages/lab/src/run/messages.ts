import type { Outcome, Scenario } from "@bedtwin/scene";
import type { FaultSpec, PartFate, TruthEvent } from "@bedtwin/synth-data";

/** What the parent asks its printer to build. */
export interface PrinterOrder {
  scenario: string | object;
  seed?: number;
  layers?: number;
  layersPerSecond?: number;
  attended?: boolean;
}

export interface PrinterReady {
  address: string;
  /** What was repaired, assumed or left out while planning. */
  notes: string[];
}

/** What only the simulation knows. It is sent once the monitor has left. */
export interface PrinterAccount {
  scenario: Scenario<FaultSpec>;
  outcome: Outcome;
  layersBuilt: number;
  truth: TruthEvent[];
  parts: PartFate[];
  timeMs: { simulate: number; render: number };
}

export type PrinterMessage =
  | { ready: PrinterReady }
  | { account: PrinterAccount }
  | { failure: { code: string; message: string; isInput: boolean } };
