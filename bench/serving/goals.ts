import { medianMs, type Row, row } from "../row.ts";
import { GOAL } from "../viewer/chromium.ts";

export function goalRow(name: string, oursMs: number, goalMs: number, detail: string): Row {
  return row({ name, peer: `the goal of ${goalMs} ms`, target: 1, oursMs, peerMs: goalMs, detail });
}

/** The slowest of some requests, each of which a user should not have to wait for. */
export async function slowestRow(
  name: string,
  words: string,
  requests: Record<string, () => Promise<unknown>>,
): Promise<Row> {
  const times = new Map<string, number>();
  for (const [request, send] of Object.entries(requests)) times.set(request, await medianMs(3, send));
  const each = [...times].map(([request, ms]) => `${request} ${ms.toFixed(1)}`).join(", ");
  return goalRow(name, Math.max(...times.values()), GOAL.sliderMs, `${words}, in ms: ${each}`);
}
