/** The printer's only source of time, so that tests can step it by hand. */
export interface Clock {
  /** Since 1970. It never runs backwards. */
  nowMs(): number;
  /** Calls back once, never from within this call. The result cancels it. */
  after(delayMs: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  nowMs: () => performance.timeOrigin + performance.now(),
  after(delayMs, callback) {
    if (delayMs <= 0) {
      // A timer of no length would still wait a millisecond. In the turn between, node-opcua finishes publishing;
      // if a step came first, it would send each subscriber a second message.
      let immediate = setImmediate(() => (immediate = setImmediate(callback)));
      return () => clearImmediate(immediate);
    }
    const timer = setTimeout(callback, delayMs);
    return () => clearTimeout(timer);
  },
};
