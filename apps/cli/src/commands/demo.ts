import { once } from "node:events";
import { Command } from "commander";
import { demonstration } from "../demo-scenario.ts";
import { modelOption, numberIn, policyOption, storeOption } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { log, report } from "../output.ts";
import { statusLine } from "../printer-status.ts";
import { type ViewerFlags, viewerPortOption } from "../viewer-flags.ts";

interface Flags extends ViewerFlags {
  speed?: number;
  model?: string;
  policy?: string;
}

export function demo(): Command {
  return new Command("demo")
    .description("run a simulated printer, the monitor and the viewer together")
    .argument("[scenario]", "a built-in name, a YAML or JSON file, or a part such as an STL file", "demo")
    .addOption(viewerPortOption())
    .addOption(storeOption())
    .addOption(modelOption())
    .addOption(policyOption())
    .option("--speed <n>", "layers a second (default: 4, and more for a tall build)", numberIn({ min: 0.01 }))
    .action(async (source: string, flags: Flags) => {
      const signal = interruption();
      const interrupted = once(signal, "abort");
      const { startViewer } = await import("@bedtwin/viewer");
      // Planned here as well as in the printer, so that a broken file is refused before there is a page to open.
      const { scenario, plan, added } = await demonstration(source);
      const { name, layerCount, notes } = plan;
      const { store, port, model, policy, speed = Math.max(4, layerCount / 120) } = flags;
      // Likewise a model or a policy that cannot be used.
      if (model ?? policy) await (await import("@bedtwin/monitor")).loadJudge(flags);

      let buildId: number | undefined;
      let onOpened: () => void;
      const opened = new Promise<void>((resolve) => (onOpened = resolve));
      const starting = (): string | null => {
        onOpened();
        return buildId === undefined ? name : null;
      };
      const { url, close } = await startViewer({ store, port, starting });
      try {
        for (const note of notes) log(note);
        if (added) log(added);
        report(
          flags,
          { url, store, name, layerCount },
          () => `Open ${url} and the build starts. Ctrl-C quits.`,
        );
        const [{ runBuild }] = await Promise.all([
          import("@bedtwin/lab"),
          Promise.race([opened, interrupted]),
        ]);
        signal.throwIfAborted();
        const { outcome, layersBuilt, reason } = await runBuild(scenario, {
          store,
          model,
          policy,
          signal,
          attended: true,
          layersPerSecond: speed,
          onStart(info) {
            buildId = info.buildId;
            log(`Building ${name}, ${layerCount} layers, on the printer at ${info.address}`);
          },
          onResult({ layer, action, confirm, reason: why, suggestion }) {
            if (action === "pause" || confirm) log(statusLine("paused", layer, `${why} ${suggestion}`));
          },
        });
        log(statusLine(outcome, layersBuilt, reason));
        await interrupted;
      } catch (error) {
        if (!signal.aborted) throw error;
      } finally {
        await close();
      }
      log(`The demo has stopped.${buildId ? ` Its build is kept in ${store}; bedtwin view shows it.` : ""}`);
    });
}
