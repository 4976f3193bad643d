import type { JobProgress } from "@bedtwin/runtime";

/** Where stderr is a log and not a terminal, it gets a line this often. */
const LOG_EVERY_MS = 15_000;
/** The time left is not estimated until this long has passed. */
const SETTLE_MS = 1000;

/** A bar on stderr with the time left. It appears at the first `show`. */
export async function progressBar(
  unit: string,
): Promise<{ show(progress: JobProgress): void; stop(): void }> {
  const { SingleBar, Presets } = (await import("cli-progress")).default;
  const options = {
    format: `{bar} {value} of {total} ${unit}, {left}`,
    barsize: 30,
    noTTYOutput: true,
    notTTYSchedule: LOG_EVERY_MS,
    // The library would otherwise turn the terminal's line wrapping off, and it would stay off if the process were
    // killed.
    linewrap: true,
  };
  const bar = new SingleBar(options, process.stderr.isTTY ? Presets.shades_classic : Presets.legacy);
  let isShown = false;
  let first: { done: number; ms: number } | undefined;
  return {
    show({ done, total }) {
      if (!isShown) {
        isShown = true;
        return bar.start(total, done, { left: done > 0 ? "resuming" : "starting" });
      }
      // The mean pace since the first step leaves out the workers' start, and is steadier than the library's.
      first ??= { done, ms: performance.now() };
      const elapsedMs = performance.now() - first.ms;
      const seconds = ((elapsedMs / 1000) * (total - done)) / (done - first.done);
      const estimate = elapsedMs < SETTLE_MS ? "starting" : timeLeft(seconds);
      bar.update(done, { left: done < total ? estimate : "done" });
    },
    stop: () => bar.stop(),
  };
}

function timeLeft(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s left`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min left` : `${(seconds / 3600).toFixed(1)} h left`;
}
