import { useState } from "react";
import type { FrameView } from "../../server/api.ts";
import type { FindingHeatMap, FindingExplanation } from "../../server/why/api.ts";
import { type ServerValue, useServer } from "../data/use-server.ts";
import { type SettingsControls, writeQuery } from "../settings/settings.ts";

export interface WhyState {
  /** The place of the finding that is being explained, if one is. */
  finding?: number;
  why: ServerValue<FindingExplanation>;
  heat: ServerValue<FindingHeatMap>;
  ask(finding: number | undefined): void;
}

/** Which of a frame's findings has been asked about, and the answers. Any other frame ends the question. */
export function useWhy(
  buildId: number,
  frame: FrameView | null | undefined,
  { settings, change }: SettingsControls,
): WhyState {
  const { layer, phase, attempt } = frame ?? {};
  const key = `${layer} ${phase} ${attempt}`;
  const [asked, setAsked] = useState<{ key: string; finding?: number }>();
  if (asked && asked.key !== key) setAsked(undefined);
  const finding = asked?.key === key ? asked.finding : undefined;
  const pathOf = (what: string, lamp?: number): string =>
    `builds/${buildId}/layers/${layer}/${what}?${writeQuery({ phase, attempt, finding, lamp })}`;
  const why = useServer<FindingExplanation>(finding === undefined ? null : pathOf("why"));
  const heat = useServer<FindingHeatMap>(why.value?.hasHeat ? pathOf("heat", settings.lamp) : null);
  const ask: WhyState["ask"] = (chosen) => {
    setAsked({ key, finding: chosen });
    // A live build would move on from under the answer.
    if (settings.layer === undefined) change({ layer, attempt: settings.attempt });
  };
  return { finding, why, heat, ask };
}
