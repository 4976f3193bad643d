/** What a worker is told about its place among the others. */
export interface WorkerShare {
  /** Its share of the cores. Results must not depend on it. */
  threads: number;
}

/** Says that so many more steps of the task in hand are done; one by default. */
export type Advance = (steps?: number) => void;

/** A worker is sent this once, and then `{ input }` for each call. */
export interface Greeting<Setup> {
  setup: Setup;
  share: WorkerShare;
}

export type Reply<Result> =
  | { steps: number }
  | { result: Result }
  | { failure: { code: string; message: string; stack?: string; isInput: boolean } };
