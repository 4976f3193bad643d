/** One comparison. A ratio above 1 means that we are ahead of the peer. */
export interface Row {
  name: string;
  peer: string;
  ratio: number;
  /** Null for rows that only inform. */
  target: number | null;
  /** Absent where the row compares something other than time. */
  oursMs?: number;
  peerMs?: number;
  /** What was timed, and any breakdown of our time. */
  detail: string;
}

export function row(fields: Required<Omit<Row, "ratio">>): Row {
  return { ...fields, ratio: fields.peerMs / fields.oursMs };
}

/** The median time of a task in milliseconds, after one run to warm up. */
export async function medianMs(runs: number, task: () => unknown): Promise<number> {
  await task();
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push(await elapsedMs(task));
  return median(times);
}

/** The median of what each side reports in milliseconds. The sides take turns, so that all meet the same load. */
export async function interleavedMs(rounds: number, ...sides: (() => Promise<number>)[]): Promise<number[]> {
  const times = sides.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, side] of sides.entries()) times[at].push(await side());
  }
  return times.map(median);
}

export async function elapsedMs(task: () => unknown): Promise<number> {
  const startMs = performance.now();
  await task();
  return performance.now() - startMs;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
