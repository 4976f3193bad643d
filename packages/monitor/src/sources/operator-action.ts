import type { Order } from "@bedtwin/scene";

export interface OperatorAction {
  /** By the printer's clock: ISO 8601, in UTC. */
  at: string;
  layer: number;
  action: Order["action"];
  /** The part that was excluded, else null. */
  part: number | null;
  /** The dose that was set, else null. */
  dose: number | null;
  /** The camera's exposure that was set, else null. */
  exposure: number | null;
}
