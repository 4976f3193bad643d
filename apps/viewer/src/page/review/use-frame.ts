import type { Phase } from "@bedtwin/scene";
import { useRef } from "react";
import type { PhotoView } from "../../server/api.ts";
import type { BuildReview, FrameMarks } from "../../server/review/api.ts";
import { NoAnswerError, request } from "../data/request.ts";
import { useLatest } from "../data/use-latest.ts";
import { useServer } from "../data/use-server.ts";

/** With no attempt, the last. */
export interface FrameChoice {
  layer: number;
  phase: Phase;
  attempt?: number;
}

export interface ShownFrame {
  marks?: FrameMarks;
  /** The picture's address. */
  url?: string;
  problem?: string;
  /** False while the frame before is still in view. */
  isCurrent: boolean;
}

interface Loaded {
  query: string;
  marks?: FrameMarks;
  photo?: PhotoView | null;
  error?: string;
}

/** A frame stays until the next has come whole, so that stepping through layers shows what changed. */
export function useFrame({ id, revision }: BuildReview, { layer, phase, attempt }: FrameChoice): ShownFrame {
  const wanted = `layer=${layer}&phase=${phase}${attempt ? `&attempt=${attempt}` : ""}`;
  const last = useRef<Loaded>(null);
  const loaded = useLatest(`${wanted} ${revision}`, async (key): Promise<Loaded> => {
    const [query] = key.split(" ");
    try {
      const [marks, photo] = await Promise.all([
        request<FrameMarks>(`review/${id}/marks?${query}`),
        last.current?.query === query
          ? last.current.photo
          : request<PhotoView | null>(`review/${id}/photo?${query}`),
      ]);
      return (last.current = { query, marks, photo });
    } catch (error) {
      if (error instanceof NoAnswerError) throw error;
      return { query, error: (error as Error).message };
    }
  });
  const { marks, error } = loaded ?? {};
  const drawn = marks?.picture === "redrawable" ? marks.moment : undefined;
  const redrawn = useServer<PhotoView>(
    drawn ? `builds/${id}/layers/${drawn.layer}/redrawn?phase=${drawn.phase}&attempt=${drawn.attempt}` : null,
  );
  const photo = loaded?.photo ?? redrawn.value;
  const lack = drawn ? "Drawing this frame again…" : "The store has no picture of this frame.";
  return {
    marks,
    url: photo ? `data:image/jpeg;base64,${photo.jpeg}` : undefined,
    problem: error ?? redrawn.error ?? (marks && !photo ? lack : undefined),
    isCurrent: loaded?.query === wanted,
  };
}
