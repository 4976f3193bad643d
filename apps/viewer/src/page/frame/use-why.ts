import { useEffect, useState } from "react";
import type { FrameView } from "../../server/api.ts";
import type { Heat, Why } from "../../server/why/api.ts";
import { explain, request } from "../data/request.ts";
import { type SettingsControls, writeQuery } from "../settings/settings.ts";

interface Answer<T> {
  value?: T;
  error?: string;
}

export interface Asking {
  /** The place of the finding that is being explained, if one is. */
  finding?: number;
  why: Answer<Why>;
  heat: Answer<Heat>;
  ask(finding: number | undefined): void;
}

/** Which of a frame's findings has been asked about, and the answers. Any other frame ends the question. */
export function useWhy(
  buildId: number,
  frame: FrameView | null | undefined,
  { settings, change }: SettingsControls,
): Asking {
  const { layer, phase, attempt } = frame ?? {};
  const key = `${layer} ${phase} ${attempt}`;
  const [asked, setAsked] = useState<{ key: string; finding?: number }>();
  if (asked && asked.key !== key) setAsked(undefined);
  const finding = asked?.key === key ? asked.finding : undefined;
  const pathOf = (what: string, lamp?: number): string =>
    `builds/${buildId}/layers/${layer}/${what}?${writeQuery({ phase, attempt, finding, lamp })}`;
  const why = useAnswer<Why>(finding !== undefined && pathOf("why"));
  const heat = useAnswer<Heat>(why.value?.hasHeat === true && pathOf("heat", settings.lamp));
  const ask: Asking["ask"] = (chosen) => {
    setAsked({ key, finding: chosen });
    // A live build would move on from under the answer.
    if (settings.layer === undefined) change({ layer, attempt: settings.attempt });
  };
  return { finding, why, heat, ask };
}

/** Never that of an earlier path, which would lay one finding's heat over another. */
function useAnswer<T>(path: string | false): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T> & { path?: string }>({});
  useEffect(() => {
    if (!path) return undefined;
    const left = new AbortController();
    request<T>(path, { signal: left.signal }).then(
      (value) => setAnswer({ path, value }),
      (error: unknown) => left.signal.aborted || setAnswer({ path, error: explain(error) }),
    );
    return () => left.abort();
  }, [path]);
  return answer.path === path ? answer : {};
}
