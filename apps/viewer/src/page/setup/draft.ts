import { useMemo } from "react";
import type { SetupAnswers, SetupStart } from "../../server/setup/api.ts";
import { paintedPolygons, type Stroke } from "../brush/strokes.ts";
import { StoredValue, useStoredValue } from "../data/stored-value.ts";

/** What the user has answered so far. It outlasts a reload. */
export interface SetupDraft extends Omit<SetupAnswers, "ignore" | "corners"> {
  corners: readonly number[];
  strokes: Stroke[];
}

export interface DraftState {
  draft: SetupDraft;
  /** The draft, as a config's fields. */
  answers: SetupAnswers;
  change(fields: Partial<SetupDraft>): void;
  /** Back to what the command was given and what it proposed. */
  reset(): void;
}

/** Only the outline starts as proposed, as the user sees it. The phase and the axis wait to be chosen. */
export function useSetupDraft({ draftKey, given, fixedCorners, proposals }: SetupStart): DraftState {
  const { initial, stored } = useMemo(() => {
    const { ignore = [], ...rest } = given;
    const first: SetupDraft = {
      ...((given.corners ?? fixedCorners) ? {} : { bedShape: proposals.bedShape }),
      corners: fixedCorners ?? proposals.corners,
      ...rest,
      strokes: ignore.map((points) => ({ points: [...points], radius: 0 })),
    };
    return { initial: first, stored: new StoredValue(localStorage, `bedtwin-setup-${draftKey}`, first) };
  }, [draftKey, given, fixedCorners, proposals]);
  const draft = useStoredValue(stored);
  const { strokes, corners, ...rest } = draft;
  const { width, height } = proposals.frame;
  const ignore = useMemo(() => paintedPolygons(strokes, width, height), [strokes, width, height]);
  // A frame that is all bed needs no corners, and then keeps its own shape.
  const needsCorners =
    !fixedCorners && (given.corners !== undefined || `${corners}` !== `${wholeFrameCorners(width, height)}`);
  return {
    draft,
    answers: {
      ...rest,
      ignore,
      ...(needsCorners && { corners }),
      ...((!needsCorners || rest.bedShape === "round") && { bedDepthMm: undefined }),
    },
    change: (fields) => stored.set({ ...stored.get(), ...fields }),
    reset: () => stored.set(initial),
  };
}

export function wholeFrameCorners(width: number, height: number): number[] {
  return [0, 0, width, 0, width, height, 0, height];
}
