import { once } from "node:events";
import type { Command } from "commander";
import { interruption } from "../interrupt.ts";
import { log, report } from "../output.ts";
import { type ViewerFlags, viewerCommand, viewerOptions } from "../viewer-flags.ts";

export function view(): Command {
  return viewerCommand("view")
    .description("show a store's builds, live or finished, in the browser")
    .action(async (flags: ViewerFlags) => {
      const interrupted = once(interruption(), "abort");
      const { startViewer } = await import("@bedtwin/viewer");
      const { store } = flags;
      const { url, close } = await startViewer(viewerOptions(flags));
      report(flags, { url, store }, () => `The builds in ${store} are at ${url}`);
      await interrupted;
      await close();
      log("The viewer has stopped.");
    });
}
