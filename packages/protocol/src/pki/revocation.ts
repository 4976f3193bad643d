const CHECK_MS = 1000;

/** Whether the certificate or login that admitted a peer is still valid in the store. */
export type AccessCheck = () => Promise<boolean>;

/**
 * Calls `end` once any of these no longer holds, or cannot be read. They are polled, since it is another process
 * that revokes them. Returns what stops the watch.
 */
export function whenRevoked(standings: AccessCheck[], end: () => void): () => void {
  let isWatching = true;
  const timer = setInterval(async () => {
    const held = await Promise.all(standings.map((holds) => holds().catch(() => false)));
    if (held.every(Boolean) || !isWatching) return;
    stop();
    end();
  }, CHECK_MS).unref();
  const stop = (): void => {
    isWatching = false;
    clearInterval(timer);
  };
  return stop;
}
