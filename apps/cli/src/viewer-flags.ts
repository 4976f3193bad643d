import type { ViewerOptions } from "@bedtwin/viewer";
import { Command } from "commander";
import { portNumber, storeOption } from "./flags.ts";
import type { JsonFlag } from "./output.ts";

export interface ViewerFlags extends JsonFlag {
  store: string;
  port?: number;
  host?: string;
  publicName?: string;
}

/** A command that serves the page. */
export function viewerCommand(name: string): Command {
  return new Command(name)
    .addOption(storeOption())
    .option(
      "--port <n>",
      "the page's port; 0 takes a free one (default: 4750, or a free one if that is busy)",
      portNumber,
    )
    .option("--host <address>", "listen here, such as 0.0.0.0; off loopback, the link holds a token")
    .option("--public-name <name>", "another name by which browsers reach this machine");
}

/** A lasting token comes from the environment, which other users cannot read as they can a command line. */
export function viewerOptions({ store, port, host, publicName }: ViewerFlags): ViewerOptions {
  return { store, port, host, publicName, token: process.env.BEDTWIN_VIEWER_TOKEN || undefined };
}
