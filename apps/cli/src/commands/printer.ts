import { once } from "node:events";
import { parse } from "node:path";
import type { SettingFlags } from "@bedtwin/monitor";
import type { Controller, JobSource, Printer } from "@bedtwin/sim-printer";
import { Command } from "commander";
import { numberIn, portNumber, storeOption } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { givenFrameFlag, withFrameFlags } from "../settings-flags.ts";
import { statusLine } from "../printer-status.ts";
import { printable } from "../table.ts";

interface Flags extends JsonFlag, SettingFlags {
  port: number;
  speed: number;
  wait?: boolean;
  stay?: boolean;
  timeout: number;
  host?: string;
  publicAddress?: string;
  secure?: boolean;
  store: string;
  replay?: string;
}

const note = (text: string): void => log(printable(text));

export function printer(): Command {
  const command = new Command("printer")
    .description("Start a simulated printer that answers OPC UA")
    .argument(
      "[scenario...]",
      "a built-in name, a YAML, JSON or zip file, or a part; clients may select the others",
    )
    .option("--port <n>", "the port to listen on; 0 takes a free one", portNumber, 4840)
    .option("--speed <x>", 'a multiple of real time, or "max"', speed, 10)
    .option("--wait", "begin each build only when a client has joined")
    .option("--stay", "go on answering after the build, so that a client can select another")
    .option(
      "--timeout <s>",
      "how long a joined client may be silent",
      numberIn({ min: 0.1, max: 86_400 }),
      20,
    )
    .option("--host <address>", "listen here instead of on 127.0.0.1; any but loopback implies --secure")
    .option("--public-address <host[:port]>", "how clients reach a forwarded port")
    .option("--secure", "require encryption, a trusted certificate and a login")
    .addOption(storeOption())
    .option("--replay <folder>", "serve recorded frames instead of a scenario")
    .action(async (scenarios: string[], flags: Flags) => {
      const signal = interruption();
      const interrupted = once(signal, "abort");
      const { tuneHeapForFrames } = await import("@bedtwin/runtime");
      const { startPrinter } = await import("@bedtwin/sim-printer");
      tuneHeapForFrames();
      const { first, jobs } = await jobsOf(scenarios, flags, givenFrameFlag(command));
      let isFirst = true;
      const started = await startPrinter(first, {
        ...flags,
        jobs,
        waitForMonitor: flags.wait ?? false,
        silenceMs: 1000 * flags.timeout,
        onNote: note,
        onBuild(controller) {
          if (!isFirst) note(`A client has selected ${controller.cycle.simulation.plan.name}.`);
          isFirst = false;
          narrate(controller);
        },
      });
      try {
        if (!signal.aborted) await announce(started, flags);
        await Promise.race([lastBuild(started, flags.stay), interrupted]);
        const { outcome, simulation, layerCount } = started.controller.cycle;
        if (!outcome) log(`Switched off after ${simulation.layersBuilt} of ${layerCount} layers.`);
      } finally {
        started.controller.removeAllListeners("change");
        await started.close();
      }
    });
  return withFrameFlags(command);
}

async function jobsOf(
  scenarios: string[],
  flags: Flags,
  frameFlag: string | undefined,
): Promise<{ first: JobSource; jobs: Record<string, JobSource> }> {
  const { BUILT_IN_SCENARIOS, InputError } = await import("@bedtwin/scene");
  const { replay } = flags;
  if ((replay === undefined) === (scenarios.length === 0))
    throw new InputError("bad-flags", "Give either a scenario, such as demo, or --replay FOLDER.");
  if (replay === undefined) {
    if (frameFlag) throw new InputError("bad-flags", `${frameFlag} is only for --replay.`);
    const { loadScenario } = await import("@bedtwin/synth-data");
    // A mistake in a later job is better found now than by a client.
    for (const source of scenarios.slice(1)) await loadScenario(source);
    const jobs = [...BUILT_IN_SCENARIOS, ...scenarios].map((source) => [parse(source).name, source]);
    return { first: scenarios[0], jobs: Object.fromEntries(jobs) };
  }
  const { findRecordings, readSettings } = await import("@bedtwin/monitor");
  const { Replay } = await import("@bedtwin/sim-printer");
  const jobs = Object.entries(
    await findRecordings(replay, { ...(await readSettings(flags)), onNote: note }),
  ).map(([name, read]) => [name, async () => new Replay(await read())] as const);
  if (jobs.length > 1)
    note(`${replay} holds ${jobs.length} jobs. This is ${jobs[0][0]}; a client may select the others.`);
  return { first: jobs[0][1], jobs: Object.fromEntries(jobs) };
}

function narrate(controller: Controller): void {
  for (const text of controller.cycle.simulation.plan.notes) note(text);
  let { state } = controller;
  controller.on("change", () => {
    if (controller.state !== state)
      log(statusLine(controller.state, controller.cycle.moment.layer, controller.reason));
    state = controller.state;
  });
}

async function announce(
  { address, port, isSecure, thumbprint, controller }: Printer,
  flags: Flags,
): Promise<void> {
  const { Users } = await import("@bedtwin/sim-printer");
  if (isSecure && (await new Users(flags.store).list()).length === 0)
    note(
      'Nobody has a password yet. Add a user with "bedtwin user NAME --role operator", in the same --store.',
    );
  const { name, layerCount } = controller.cycle.simulation.plan;
  report(
    flags,
    { address, port, build: controller.build, name, layerCount, secure: isSecure, thumbprint },
    () =>
      [
        printable(
          `${flags.wait ? "Ready to build" : "Building"} ${name}, ${layerCount} layers, at ${address}`,
        ),
        ...(isSecure
          ? [`Clients need encryption and a login. The printer's certificate is ${thumbprint}`]
          : []),
        `Watch it with: bedtwin monitor ${address}`,
      ].join("\n"),
  );
}

/** Settles when a build has ended, its clients have left, and none of them has selected another. */
async function lastBuild(started: Printer, stays = false): Promise<void> {
  for (let build; build !== started.controller;) {
    build = started.controller;
    await started.finished;
  }
  if (stays) await new Promise(() => {});
}

function speed(text: string): number {
  return text.trim().toLowerCase() === "max" ? Infinity : numberIn({ min: 0.01 })(text);
}
