import { useEffect, useEffectEvent, useRef, useState } from "react";

const RETRY_MS = 1000;

/**
 * Loads what a key names, one load at a time. Keys that come and go during a load are skipped, and the last value
 * stays until the next is ready, so a dragged slider neither floods the server nor flickers.
 */
export function useLatest<T>(key: string | null, load: (key: string) => Promise<T>): T | undefined {
  const [done, setDone] = useState<{ key?: string; value?: T }>({});
  const busy = useRef(false);
  const start = useEffectEvent(load);
  useEffect(() => {
    if (key === null || key === done.key || busy.current) return;
    busy.current = true;
    const settle = (next: typeof done): void => {
      busy.current = false;
      setDone(next);
    };
    start(key).then(
      (value) => settle({ key, value }),
      () => setTimeout(() => settle({ value: done.value }), RETRY_MS),
    );
  }, [key, done]);
  return done.value;
}
