import { useEffect, useState } from "react";
import type { BuildProgress, IncidentMarker } from "../../server/api.ts";
import { repeat, request } from "./request.ts";
import { addMarks, type TimelineRows } from "./timeline-rows.ts";

export interface Followed {
  progress: BuildProgress;
  lanes: TimelineRows;
  spots: IncidentMarker[];
}

/** Follows a build. Each reply holds only what is new, and one with no news redraws nothing. */
export function useProgress(id: number): { followed?: Followed; error?: string } {
  const [state, setState] = useState<{ followed?: Followed; error?: string }>({});
  useEffect(() => {
    let followed: Followed | undefined;
    let lastReply = "";
    return repeat(
      async (signal) => {
        const progress = await request<BuildProgress>(
          `builds/${id}?after=${followed?.progress.cursor ?? 0}`,
          {
            signal,
          },
        );
        if (followed && followed.progress.job.build !== progress.job.build) {
          // The server has come back with another store, in which this id is another build's.
          followed = undefined;
          return 0;
        }
        const reply = JSON.stringify({ ...progress, marks: [], spots: [] });
        if (reply !== lastReply) setState({ followed: (followed = merge(followed, progress)) });
        lastReply = reply;
        return progress.live ? 150 : 1500;
      },
      (error) => {
        lastReply = "";
        setState((old) => ({ ...old, error }));
      },
    );
  }, [id]);
  return state;
}

/** What has not changed keeps its identity, so that what is drawn from it is not drawn again. */
function merge(old: Followed | undefined, progress: BuildProgress): Followed {
  const isSameJob = JSON.stringify(old?.progress.job) === JSON.stringify(progress.job);
  const changed = new Set(progress.spots.map(({ id }) => id));
  const spots = old?.spots ?? [];
  return {
    progress: isSameJob ? { ...progress, job: old!.progress.job } : progress,
    lanes: addMarks(old?.lanes ?? {}, progress.marks),
    spots: changed.size > 0 ? [...spots.filter(({ id }) => !changed.has(id)), ...progress.spots] : spots,
  };
}
