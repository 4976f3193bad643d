import { useEffect } from "react";
import type { PhotoView } from "../../server/api.ts";
import { useLatest } from "./use-latest.ts";

/**
 * Like `useLatest`, for a value with a photo. That is decoded beforehand, so that it appears in the same paint as
 * its findings, and freed afterwards: as an image's source, each would stay in the browser's cache.
 */
export function useLatestWithBitmap<T>(
  key: string | null,
  load: (key: string) => Promise<T>,
  photoOf: (value: T) => PhotoView | null | undefined,
): (T & { bitmap?: ImageBitmap }) | undefined {
  const latest = useLatest(key, async (loaded) => {
    const value = await load(loaded);
    const photo = photoOf(value);
    return { ...value, bitmap: photo ? await decode(photo) : undefined };
  });
  useEffect(() => () => latest?.bitmap?.close(), [latest]);
  return latest;
}

/** Undefined if its file has been damaged. */
function decode({ jpeg }: PhotoView): Promise<ImageBitmap | undefined> {
  const text = atob(jpeg);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return createImageBitmap(new Blob([bytes])).catch(() => undefined);
}
