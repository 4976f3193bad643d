// Which entries a HistoryRead asks for, as OPC UA Part 11 defines its time domain.

export interface Timed {
  atMs: number;
}

interface TimeRange {
  startTime: Date | null;
  endTime: Date | null;
}

/** OPC UA writes a time that is not given as the first day of 1601, or earlier. */
const NOT_GIVEN_MS = Date.UTC(1601, 0, 2);

/**
 * From the start, which is included, to the end, which is not. They come latest first if the end is the earlier, or
 * is given alone. With `missingBound`, each given limit also gets the entry at or just beyond it, or else that.
 */
export function entriesIn<Entry extends Timed>(
  entries: readonly Entry[],
  range: TimeRange,
  missingBound?: (atMs: number) => Entry,
): Entry[] {
  const [startMs, endMs] = [range.startTime, range.endTime].map((time) =>
    time && time.getTime() > NOT_GIVEN_MS ? time.getTime() : undefined,
  );
  const [fromMs, toMs] = startMs === undefined ? [endMs, undefined] : [startMs, endMs];
  const isBackward = endMs !== undefined && endMs < (startMs ?? Infinity);
  // The machine's clock may have jumped, so the order of recording is not that of time.
  const ordered = entries.toSorted((a, b) => a.atMs - b.atMs);
  if (isBackward) ordered.reverse();
  const past = ({ atMs }: Timed, limitMs: number): number => (isBackward ? limitMs - atMs : atMs - limitMs);
  const isBefore = (entry: Timed): boolean => fromMs !== undefined && past(entry, fromMs) < 0;
  const isAfter = (entry: Timed): boolean =>
    toMs !== undefined && past(entry, toMs) >= 0 && entry.atMs !== fromMs;

  const chosen = ordered.filter((entry) => !isBefore(entry) && !isAfter(entry));
  if (!missingBound) return chosen;
  if (fromMs !== undefined && chosen.at(0)?.atMs !== fromMs)
    chosen.unshift(ordered.findLast(isBefore) ?? missingBound(fromMs));
  if (toMs !== undefined) chosen.push(ordered.find(isAfter) ?? missingBound(toMs));
  return chosen;
}
