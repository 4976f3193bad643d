import { plural } from "@bedtwin/scene/words";
import type { RunReport } from "@bedtwin/validation";
import { Command } from "commander";
import { numberIn, storeOption } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { logStderr, type MonitorFlags, printerOptionsOf, withMonitorFlags } from "../monitor-flags.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { progressLine } from "../progress-line.ts";
import { type JudgeFlags, withJudgeFlags } from "../settings-flags.ts";
import { printable } from "../table.ts";

interface Flags extends JsonFlag, JudgeFlags, MonitorFlags {
  seed?: number;
  layers?: number;
  observeOnly?: boolean;
  store: string;
  monitor?: string;
}

/** Longer lists of events or parts are left to `--json`. */
const MAX_LISTED = 12;

export function run(): Command {
  return withMonitorFlags(withJudgeFlags(new Command("run")))
    .description("Build a scenario, monitor it, and score what was found")
    .argument("<scenario>", "a built-in name, a YAML, JSON or zip file, or a part such as an STL file")
    .option(
      "--seed <n>",
      "replace the scenario's seed",
      numberIn({ min: 0, max: Number.MAX_SAFE_INTEGER, whole: true }),
    )
    .option("--layers <n>", "build only the first n layers", numberIn({ min: 1, whole: true }))
    .option("--observe-only", "record verdicts and act on none")
    .addOption(storeOption())
    .action(async (scenario: string, flags: Flags) => {
      const signal = interruption();
      const { tuneHeapForFrames } = await import("@bedtwin/runtime");
      const { describeLayers, isStartedByHand, runBuild } = await import("@bedtwin/validation");
      const progress = progressLine();
      let build = { buildId: 0, layerCount: 0 };
      let lastLayer = 0;
      try {
        const result = await runBuild(scenario, {
          ...flags,
          ...printerOptionsOf(flags),
          signal,
          onStderr: logStderr,
          onStart(info) {
            build = info;
            tuneHeapForFrames(info.pixelsPerFrame);
            for (const note of info.notes) log(note);
            if (isStartedByHand(flags)) log(`Waiting for your monitor to join ${info.address}`);
          },
          onResult({ layer }) {
            lastLayer = layer;
            progress.show(`Layer ${layer} of ${build.layerCount}`);
          },
        }).finally(progress.clear);
        report(flags, result, () => summary(result, describeLayers(result.score.layers), flags.store));
      } catch (error) {
        if (lastLayer > 0 && error instanceof Error)
          error.message += ` Build ${build.buildId} in ${flags.store} is kept up to layer ${lastLayer}.`;
        throw error;
      }
    });
}

function summary(result: RunReport, layers: string, store: string): string {
  const { name, seed, outcome, layersBuilt, layerCount, reason, findings, score, timeMs } = result;
  const events = eventLines(result);
  const falseRuns = score.falseRuns > 0 ? ` (${plural(score.falseRuns, "false alarm")})` : "";
  const perLayer = (["simulate", "render", "rectify", "analyse", "store"] as const).map(
    (stage) => `${stage} ${(timeMs[stage] / Math.max(1, layersBuilt)).toFixed(0)}`,
  );
  return [
    `${name}, seed ${seed}: ${outcome} after ${layersBuilt} of ${layerCount} layers. ${printable(reason)}`.trim(),
    "",
    ...(events.length > 0 ? events.slice(0, MAX_LISTED) : ["  No faults occurred."]),
    ...(events.length > MAX_LISTED ? [`  and ${events.length - MAX_LISTED} more; see --json`] : []),
    "",
    `Findings  ${findings.length}, of which ${score.falseFindings} false${falseRuns}; visible faults missed: ${score.missed}`,
    `Layers    ${layers}`,
    ...(result.unjudgedFrames > 0 ? [`Unjudged  ${plural(result.unjudgedFrames, "frame")}`] : []),
    `Parts     ${partsText(result)}`,
    `Speed     ${result.layersPerSecond.toFixed(1)} layers a second (ms a layer: ${perLayer.join(", ")})`,
    `Stored    as build ${result.buildId} in ${store}`,
  ].join("\n");
}

/** Such as "1, 3 sound; 2 spoiled". */
function partsText({ parts }: RunReport): string {
  return [...new Set(parts.map(({ state }) => state))]
    .map((state) => {
      const ids = parts.filter((part) => part.state === state).map(({ id }) => id);
      return ids.length > MAX_LISTED ? `${ids.length} parts ${state}` : `${ids.join(", ")} ${state}`;
    })
    .join("; ");
}

function eventLines({ truth, score }: RunReport): string[] {
  const warnings = score.collisions.values();
  return truth.map(({ kind, firstLayer, lastLayer, part }, index) => {
    const { caughtLayer, visible, ofCamera } = score.events[index];
    const what = part === null ? kind : `${kind}, part ${part}`;
    const when = firstLayer === lastLayer ? `layer ${firstLayer}` : `layers ${firstLayer}-${lastLayer}`;
    let verdict = visible ? "missed" : "not visible";
    if (ofCamera) verdict = "a camera fault, not scored";
    if (caughtLayer !== null) verdict = `caught in layer ${caughtLayer}`;
    if (kind === "collision") {
      const { warningLayers } = warnings.next().value!;
      verdict +=
        warningLayers === null ? ", with no warning" : `, warned ${plural(warningLayers, "layer")} before`;
    }
    return `  ${what.padEnd(26)}${when.padEnd(18)}${verdict}`;
  });
}
