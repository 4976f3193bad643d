import { once } from "node:events";
import { Command } from "commander";
import { storeOption } from "../flags.ts";
import { interruption } from "../interrupt.ts";
import { log, report } from "../output.ts";
import { type ViewerFlags, viewerPortOption } from "../viewer-flags.ts";

export function view(): Command {
  return new Command("view")
    .description("show a store's builds, live or finished, in the browser")
    .addOption(storeOption())
    .addOption(viewerPortOption())
    .action(async (flags: ViewerFlags) => {
      const interrupted = once(interruption(), "abort");
      const { startViewer } = await import("@bedtwin/viewer");
      const { store, port } = flags;
      const { url, close } = await startViewer({ store, port });
      report(flags, { url, store }, () => `The builds in ${store} are at ${url}`);
      await interrupted;
      await close();
      log("The viewer has stopped.");
    });
}
