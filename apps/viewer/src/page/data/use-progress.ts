import { useEffect, useState } from "react";
import type { Progress } from "../../server/api.ts";
import { addMarks, type Lanes } from "./lanes.ts";
import { repeat, request } from "./request.ts";

interface Followed {
  progress?: Progress;
  lanes: Lanes;
  error?: string;
}

/** Follows a build. Each reply holds only what is new, and one with no news redraws nothing. */
export function useProgress(id: number): Followed {
  const [state, setState] = useState<Followed>({ lanes: {} });
  useEffect(() => {
    let [cursor, lastNews] = [0, ""];
    return repeat(
      async (signal) => {
        const progress = await request<Progress>(`builds/${id}?after=${cursor}`, { signal });
        cursor = progress.cursor;
        const news = JSON.stringify([cursor, progress.state, progress.printer]);
        if (news !== lastNews) {
          setState((old) => ({
            progress: { ...progress, job: old.progress?.job ?? progress.job },
            lanes: addMarks(old.lanes, progress.marks),
          }));
        }
        lastNews = news;
        return progress.live ? 150 : 1500;
      },
      (error) => {
        lastNews = "";
        setState((old) => ({ ...old, error }));
      },
    );
  }, [id]);
  return state;
}
