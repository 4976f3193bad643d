import type { JobProgress } from "@bedtwin/lab";

/** Where stderr is a log and not a terminal, it gets a line this often. */
const LOG_EVERY_MS = 15_000;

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
    // The library would otherwise turn wrapping off, which a kill would leave so.
    linewrap: true,
  };
  const bar = new SingleBar(options, process.stderr.isTTY ? Presets.shades_classic : Presets.legacy);
  let start: { done: number; ms: number } | undefined;
  return {
    show({ done, total }) {
      if (start) {
        // The mean pace of the whole run is steadier than the library's, since tasks end in bursts.
        const seconds = (((performance.now() - start.ms) / 1000) * (total - done)) / (done - start.done);
        bar.update(done, { left: done < total ? timeLeft(seconds) : "done" });
      } else {
        start = { done, ms: performance.now() };
        bar.start(total, done, { left: done > 0 ? "resuming" : "starting" });
      }
    },
    stop: () => bar.stop(),
  };
}

function timeLeft(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s left`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min left` : `${(seconds / 3600).toFixed(1)} h left`;
}
