import { useEffect, useState } from "react";
import type { FrameView, PhotoView, BuildProgress } from "../../server/api.ts";
import { NoAnswerError, request } from "../data/request.ts";
import { useLatestWithBitmap } from "../data/use-bitmap.ts";
import type { LoadedLayer } from "../data/use-layer.ts";
import { type ViewSettings, writeQuery } from "../settings/settings.ts";
import { number } from "../words.ts";

/** Going on this far from the last redrawn layer is quick. Any other move may mean building again from the plate. */
const NEAR_LAYERS = 30;
const SETTLE_MS = 300;

interface Shown {
  photo?: PhotoView | null;
  bitmap?: ImageBitmap;
  /** Says so, if this is not the picture that was asked for. */
  caption?: string;
}

/** The best picture that there is of the frame in view. */
export function usePhoto(
  { id, simulation }: BuildProgress,
  view: LoadedLayer | undefined,
  { raw, lamp }: ViewSettings,
): Shown {
  const frame = view?.frame;
  const query = writeQuery({ phase: frame?.phase, attempt: frame?.attempt, lamp, raw, of: simulation });
  const path = frame?.isRedrawable ? `builds/${id}/layers/${frame.layer}/redrawn?${query}` : null;
  const [wanted, setWanted] = useState<string | null>(null);
  const redrawn = useLatestWithBitmap(wanted, redraw, ({ photo }) => photo);
  const ahead = (frame?.layer ?? 0) - (redrawn?.photo?.layer ?? Infinity);
  const delayMs = ahead >= 0 && ahead <= NEAR_LAYERS ? 0 : SETTLE_MS;
  useEffect(() => {
    const timer = setTimeout(() => setWanted(path), delayMs);
    return () => clearTimeout(timer);
  }, [path, delayMs]);

  if (!frame) return {};
  if (frame.isMissing) return { caption: "No picture came from the camera." };
  const answer = redrawn?.path === path ? redrawn : undefined;
  if (answer?.photo) return answer;
  const isAwaited = path !== null && !answer;
  // The last raw picture stands in for the next, or the view would jump to the rectified one and back.
  const shown = raw && isAwaited && redrawn?.photo?.lattice ? redrawn : { ...frame, bitmap: view.bitmap };
  const { photo, bitmap } = shown;
  if (!photo || !bitmap) return { caption: "There is no picture of this frame." };
  const other = differenceOf(photo, frame, raw);
  const why = isAwaited ? "Redrawing from the seed…" : (answer?.error ?? "That picture was not kept.");
  return { photo, bitmap, caption: other && `${why} This is ${other}.` };
}

async function redraw(path: string): Promise<{ path: string; photo?: PhotoView; error?: string }> {
  try {
    return { path, photo: await request<PhotoView>(path) };
  } catch (error) {
    // A server that does not answer is asked again.
    if (error instanceof NoAnswerError) throw error;
    return { path, error: (error as Error).message };
  }
}

function differenceOf(photo: PhotoView, frame: FrameView, raw = false): string | undefined {
  if (photo.layer !== frame.layer) return `layer ${number(photo.layer)}`;
  if (photo.phase !== frame.phase) return `the frame after ${photo.phase}`;
  if (photo.attempt !== frame.attempt) return `stroke ${photo.attempt}`;
  return raw && !photo.lattice ? "the rectified frame" : undefined;
}
