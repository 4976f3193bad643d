import { once } from "node:events";
import type { Annotation } from "@bedtwin/monitor";
import type { Command } from "commander";
import { demonstration } from "../demo-scenario.ts";
import { annotationOption, modelOption, numberIn, policyOption } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { log, report } from "../output.ts";
import { statusLine } from "../printer-status.ts";
import { serveViewer, type ViewerFlags, viewerCommand } from "../viewer-flags.ts";

interface Flags extends ViewerFlags {
  speed?: number;
  model?: string;
  policy?: string;
  annotation?: Annotation;
  layer?: number;
  observeOnly?: boolean;
}

export function demo(): Command {
  return viewerCommand("demo")
    .description("Run a simulated printer, the monitor and the viewer together")
    .argument("[scenario]", "a built-in name, a YAML or JSON file, or a part such as an STL file", "demo")
    .addOption(modelOption())
    .addOption(policyOption())
    .addOption(annotationOption())
    .option("--speed <n>", "layers a second (default: 4, and more for a tall build)", numberIn({ min: 0.01 }))
    .option("--layer <n>", "build at full speed, and show this layer", numberIn({ min: 1, whole: true }))
    .option("--observe-only", "record the monitor's verdicts, and act on none")
    .action(async (source: string, flags: Flags) => {
      const signal = interruption();
      const interrupted = once(signal, "abort");
      // Planned here as well as in the printer, so that a broken file is refused before there is a page to open.
      const { scenario, plan, added } = await demonstration(source);
      const { name, layerCount, notes } = plan;
      const { store, model, policy, annotation, observeOnly, layer } = flags;
      const layersPerSecond = flags.speed ?? (layer ? Infinity : Math.max(4, layerCount / 120));
      // Likewise a model or a policy that cannot be used.
      if (model ?? policy) await (await import("@bedtwin/monitor")).loadJudge(flags);

      let buildId: number | undefined;
      let isDue = true;
      let onOpened: () => void;
      const opened = new Promise<void>((resolve) => (onOpened = resolve));
      const starting = (): string | null => {
        onOpened();
        return isDue ? name : null;
      };
      const viewer = await serveViewer(flags, { model, policy, starting });
      const url = layer ? `${viewer.url}#/builds/latest?layer=${layer}&truth=1` : viewer.url;
      try {
        for (const note of notes) log(note);
        if (added) log(added);
        report(
          flags,
          { url, store, name, layerCount },
          () => `Open ${url} and the build starts. Ctrl-C quits.`,
        );
        await Promise.race([opened, interrupted]);
        signal.throwIfAborted();
        const built = viewer.build(scenario, {
          model,
          policy,
          annotation,
          observeOnly,
          layersPerSecond,
          onStart(run) {
            [buildId, isDue] = [run.buildId, false];
            log(`Building ${name}, ${layerCount} layers, on the printer at ${run.address}`);
          },
          onHold: (hold) => log(statusLine("paused", hold.layer, `${hold.reason} ${hold.suggestion}`)),
        });
        const told = built.then(
          ({ outcome, layersBuilt, reason }) => log(statusLine(outcome, layersBuilt, reason)),
          (error: NodeJS.ErrnoException) => {
            // The user went straight to a build of their own, which takes the demo's place.
            if (error.code !== "printer-busy") throw error;
            isDue = false;
          },
        );
        await Promise.race([told, interrupted]);
        await interrupted;
      } catch (error) {
        if (!signal.aborted) throw error;
      } finally {
        await viewer.close();
      }
      log(`The demo has stopped.${buildId ? ` Its build is kept in ${store}; bedtwin view shows it.` : ""}`);
    });
}
