import type { RunOptions } from "@bedtwin/validation";
import { type Command, Option } from "commander";
import { numberIn, portNumber } from "./flags.ts";
import { log } from "./output.ts";
import { printable } from "./table.ts";

export interface MonitorFlags {
  timeout: number;
  printerPort?: number;
}

const MONITORS =
  "a program to start with the printer's {address}, bedtwin, or wait for one that you start by hand";

/** For a command that builds on a simulated printer. With `isRepeatable`, each `--monitor` is one more to choose from. */
export function withMonitorFlags(command: Command, { isRepeatable = false } = {}): Command {
  const monitor = isRepeatable
    ? new Option("--monitor <command>", `${MONITORS}; repeat it to offer several under New build`).argParser(
        (given, earlier: string[] = []) => [...earlier, given],
      )
    : new Option("--monitor <command>", MONITORS);
  const port = new Option("--printer-port <n>", "the printer's port (default: a free one)").argParser(
    portNumber,
  );
  for (const option of [monitor, timeoutOption(), port])
    command.addOption(option.helpGroup("Your own monitor:"));
  return command;
}

/** Passes on what a monitor wrote as it failed, such as a traceback. */
export function logStderr(text: string): void {
  log(text.trimEnd().split(/\r?\n/).map(printable).join("\n"));
}

export function timeoutOption(): Option {
  return new Option("--timeout <seconds>", "fail a monitor's command if it gives no verdict for this long")
    .argParser(numberIn({ min: 0.1, max: 3600 }))
    .default(30);
}

export function printerOptionsOf({
  timeout,
  printerPort,
}: MonitorFlags): Pick<RunOptions, "timeoutS" | "printerPort"> {
  return { timeoutS: timeout, printerPort };
}
