import { useEffect, useState } from "react";
import type { FrameView, Photo, Progress } from "../../server/api.ts";
import { explain, request } from "../data/request.ts";
import { useLatest } from "../data/use-latest.ts";
import { decode } from "../data/use-layer.ts";
import { type Settings, writeQuery } from "../settings/settings.ts";
import { number } from "../words.ts";

/** Going on this far from the last redrawn layer is quick. Any other move may mean building again from the plate. */
const NEAR_LAYERS = 30;
const SETTLE_MS = 250;

interface Redrawn {
  path: string;
  photo?: Photo;
  error?: string;
}

/** The best picture that there is of a frame. If that is not the one that was asked for, the caption says so. */
export function usePhoto(
  { id, simulation }: Progress,
  frame: FrameView | null | undefined,
  { raw, lamp }: Settings,
): { photo: Photo | null; caption?: string } {
  const query = writeQuery({ phase: frame?.phase, attempt: frame?.attempt, lamp, raw, of: simulation });
  const path = frame?.isRedrawable ? `builds/${id}/layers/${frame.layer}/redrawn?${query}` : null;
  const [wanted, setWanted] = useState<string | null>(null);
  const redrawn = useLatest(wanted, redraw);
  const ahead = (frame?.layer ?? 0) - (redrawn?.photo?.layer ?? Infinity);
  const delayMs = ahead >= 0 && ahead <= NEAR_LAYERS ? 0 : SETTLE_MS;
  useEffect(() => {
    const timer = setTimeout(() => setWanted(path), delayMs);
    return () => clearTimeout(timer);
  }, [path, delayMs]);

  if (!frame) return { photo: null };
  const answer = redrawn?.path === path ? redrawn : undefined;
  if (answer?.photo) return { photo: answer.photo };
  // The last raw picture stands in for the next, or the view would jump to the rectified one and back.
  const standIn = raw && path && !answer && redrawn?.photo?.lattice ? redrawn.photo : null;
  const photo = standIn ?? frame.photo;
  const shown = photo && differenceOf(photo, frame, raw);
  if (photo && !shown) return { photo };
  if (!shown) return { photo, caption: "There is no picture of this frame." };
  if (path && !answer) return { photo, caption: `Redrawing from the seed… This is ${shown}.` };
  return { photo, caption: `${answer?.error ?? "That picture was not kept."} This is ${shown}.` };
}

async function redraw(path: string): Promise<Redrawn> {
  try {
    const photo = await request<Photo>(path);
    await decode(photo);
    return { path, photo };
  } catch (error) {
    // A server that does not answer is asked again.
    if (error instanceof TypeError) throw error;
    return { path, error: explain(error) };
  }
}

function differenceOf(photo: Photo, frame: FrameView, raw = false): string | undefined {
  if (photo.layer !== frame.layer) return `layer ${number(photo.layer)}`;
  if (photo.phase !== frame.phase) return `the frame after ${photo.phase}`;
  if (photo.attempt !== frame.attempt) return `stroke ${photo.attempt}`;
  return raw && !photo.lattice ? "the rectified frame" : undefined;
}
