import { useRef } from "react";
import type { BuildProgress, TrendColumn } from "../../server/api.ts";
import { writeQuery } from "../settings/settings.ts";
import { request } from "./request.ts";
import { useLatest } from "./use-latest.ts";

const MAX_COLUMNS = 384;
const NONE: TrendColumn[] = [];

/** The charts' columns. As a build grows, only the last is fetched again. */
export function useTrend(progress: BuildProgress, part: number): TrendColumn[] {
  const { id, firstLayer, topLayer, lastExposedLayer, revision } = progress;
  // A power of two seldom changes while a folder's build grows.
  const size = 2 ** Math.ceil(Math.log2(Math.max(1, (topLayer - firstLayer + 1) / MAX_COLUMNS)));
  const series = writeQuery({ part, size, revision });
  const known = useRef({ series, columns: NONE });
  const columns = useLatest(`${series} ${lastExposedLayer}`, async () => {
    const whole = known.current.series === series ? known.current.columns.slice(0, -1) : NONE;
    const above = whole.at(-1)?.lastLayer ?? 0;
    const more = await request<TrendColumn[]>(`builds/${id}/trend?${series}&above=${above}`);
    known.current = { series, columns: [...whole, ...more] };
    return known.current.columns;
  });
  return columns ?? NONE;
}
