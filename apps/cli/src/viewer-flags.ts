import type { PageServer, PageServerOptions, Viewer, ViewerOptions } from "@bedtwin/viewer";
import { Command } from "commander";
import { portNumber, storeOption } from "./flags.ts";
import { type JsonFlag, log } from "./output.ts";

export interface ViewerFlags extends JsonFlag {
  store: string;
  port?: number;
  host?: string;
  publicName?: string;
  certificate?: string;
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
    .option(
      "--host <address>",
      "listen here, such as 0.0.0.0; off loopback, by HTTPS and with a token in the link",
    )
    .option("--public-name <name>", "another name by which browsers reach this machine")
    .option(
      "--certificate <file>",
      "a PEM file with a key and its certificate, in place of a self-signed one",
    );
}

/** Starts the viewer as the flags say. */
export async function serveViewer(flags: ViewerFlags, more: Partial<ViewerOptions>): Promise<Viewer> {
  return servePageWith((await import("@bedtwin/viewer")).startViewer, flags, more);
}

/** Starts a server of the page where the flags say. */
export async function servePageWith<More, Server extends PageServer>(
  start: (options: PageServerOptions & More) => Promise<Server>,
  { store, port, host, publicName, certificate }: ViewerFlags,
  more: More,
): Promise<Server> {
  // A lasting token comes from the environment, which other users cannot read as they can a command line.
  const token = process.env.BEDTWIN_VIEWER_TOKEN || undefined;
  const server = await start({ store, port, host, publicName, certificate, token, ...more });
  if (server.fingerprint)
    log(`Browsers will warn of a self-signed certificate. Accept it if its SHA-256 is ${server.fingerprint}`);
  return server;
}
