import { once } from "node:events";
import type { Command } from "commander";
import { demoScenario } from "../demo-scenario.ts";
import { numberIn } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { logStderr, type MonitorFlags, printerOptionsOf, withMonitorFlags } from "../monitor-flags.ts";
import { log, report } from "../output.ts";
import { statusLine } from "../printer-status.ts";
import { judgeChoiceOf, type JudgeFlags, withJudgeFlags } from "../settings-flags.ts";
import { printable } from "../table.ts";
import { serveViewer, type ViewerFlags, viewerCommand } from "../viewer-flags.ts";

interface Flags extends ViewerFlags, JudgeFlags, MonitorFlags {
  speed?: number;
  monitor?: string[];
  against?: string;
  layer?: number;
  observeOnly?: boolean;
}

const OWN_MONITOR = "bedtwin";

export function demo(): Command {
  return withMonitorFlags(withJudgeFlags(viewerCommand("demo")), { isRepeatable: true })
    .description("Run a simulated printer, the monitor and the viewer together")
    .argument(
      "[scenario]",
      "a built-in name, a YAML, JSON or zip file, or a part such as an STL file",
      "demo",
    )
    .option(
      "--against <command>",
      "build again under this monitor, and show the two side by side; acts on no verdict",
    )
    .option("--speed <n>", "layers a second (default: 4, and more for a tall build)", numberIn({ min: 0.01 }))
    .option("--layer <n>", "build at full speed, and show this layer", numberIn({ min: 1, whole: true }))
    .option("--observe-only", "record the monitor's verdicts, and act on none")
    .action(async (source: string, flags: Flags) => {
      const signal = interruption();
      const interrupted = once(signal, "abort");
      // Planned here as well as in the printer, so that a broken file is refused before there is a page to open.
      const { scenario, plan, added } = await demoScenario(source);
      const { name, layerCount, notes } = plan;
      const { store, layer, against, monitor: offered = [] } = flags;
      const judging = judgeChoiceOf(flags);
      const monitors = [offered.at(0) ?? OWN_MONITOR, ...(against === undefined ? [] : [against])];
      // The model and the policy are for bedtwin's monitor. If that is not asked for at all, they are refused.
      const isOwnAsked = [...monitors, ...offered].includes(OWN_MONITOR);
      const choices = monitors.map((monitor) =>
        monitor === OWN_MONITOR || !isOwnAsked ? { ...judging, monitor } : { monitor },
      );
      const observeOnly = flags.observeOnly || against !== undefined;
      const layersPerSecond = flags.speed ?? (layer ? Infinity : Math.max(4, layerCount / 120));
      // Likewise a model or a policy that cannot be used.
      if (judging.model ?? judging.policy) await (await import("@bedtwin/monitor")).loadJudge(judging);
      if (!isOwnAsked) choices.forEach((await import("@bedtwin/validation")).checkChoice);

      let buildId: number | undefined;
      let isDue = true;
      let onOpened: () => void;
      const opened = new Promise<void>((resolve) => (onOpened = resolve));
      const starting = (): string | null => {
        onOpened();
        return isDue ? name : null;
      };
      const viewer = await serveViewer(flags, {
        ...judging,
        ...printerOptionsOf(flags),
        monitors: [...offered, ...monitors],
        starting,
      });
      const query = [
        layer && `layer=${layer}`,
        (layer ?? against) && "truth=1",
        against && "beside=latest",
      ].filter(Boolean);
      const url = query.length > 0 ? `${viewer.url}#/builds/latest?${query.join("&")}` : viewer.url;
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
        const buildUnder = async (choice: (typeof choices)[number], speed: number): Promise<void> => {
          const { outcome, layersBuilt, reason } = await viewer.build(scenario, {
            ...choice,
            ...printerOptionsOf(flags),
            observeOnly,
            layersPerSecond: speed,
            onStart(run) {
              [buildId, isDue] = [run.buildId, false];
              log(`Building ${name}, ${layerCount} layers, on the printer at ${run.address}`);
            },
            onStderr: logStderr,
            onHold: (hold) =>
              log(printable(statusLine("paused", hold.layer, `${hold.reason} ${hold.suggestion}`))),
          });
          if (!signal.aborted) log(printable(statusLine(outcome, layersBuilt, reason)));
        };
        const told = buildUnder(choices[0], layersPerSecond)
          .then(() => (choices.length > 1 && !signal.aborted ? buildUnder(choices[1], Infinity) : undefined))
          .catch((error: NodeJS.ErrnoException) => {
            // What a monitor found before it failed is still worth seeing.
            if (error.code === "monitor-failed") log(printable(error.message));
            // The user went straight to a build of their own, which takes the demo's place.
            else if (error.code !== "printer-busy") throw error;
            isDue = false;
          });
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
