import { once } from "node:events";
import type { SettingFlags } from "@bedtwin/monitor";
import type { Command } from "commander";
import { interruption } from "../interrupt.ts";
import { log, report } from "../output.ts";
import { withFrameFlags, withJudgeFlags } from "../settings-flags.ts";
import { servePageWith, type ViewerFlags, viewerCommand } from "../viewer-flags.ts";

interface Flags extends ViewerFlags, SettingFlags {
  out?: string;
  force?: boolean;
}

export function setup(): Command {
  return withJudgeFlags(withFrameFlags(viewerCommand("setup")))
    .description("Write a camera's config from a page that shows its frames")
    .argument("<folder>", "a folder of frames, or a Peregrine HDF5 file")
    .option(
      "--out <file>",
      "the config to write, as .yaml or .json; with --json, the proposals are printed instead",
    )
    .option("--force", "replace the config if it exists")
    .action(async (recording: string, flags: Flags) => {
      const [{ openRecording, readSettings }, { proposeSetup }, { checkOutputs, InputError }] =
        await Promise.all([
          import("@bedtwin/monitor"),
          import("@bedtwin/monitor/setup"),
          import("@bedtwin/scene"),
        ]);
      const settings = await readSettings(flags);
      if (flags.json) return report(flags, await proposeSetup(recording, settings), () => "");

      const { out, force = false } = flags;
      if (out === undefined || !/\.(ya?ml|json)$/i.test(out))
        throw new InputError("bad-output", "Name the config to write with --out, such as --out camera.yaml.");
      checkOutputs([out], force);
      // A folder with no frames is refused here, and not on the page.
      (await openRecording(recording, settings)).close();

      const interrupted = once(interruption(), "abort").then(() => false);
      let onSaved!: () => void;
      const saved = new Promise<boolean>((resolve) => (onSaved = () => resolve(true)));
      const { startSetup } = await import("@bedtwin/viewer");
      const page = await servePageWith(startSetup, flags, { recording, flags, out, force, onSaved });
      report(flags, `${page.url}#/setup`, (url) => `Open ${url} to set up ${recording}.`);
      const isSaved = await Promise.race([saved, interrupted]).finally(page.close);
      if (!isSaved)
        return log(`Stopped without writing ${out}. The browser keeps your answers for next time.`);
      const { quote } = await import("shlex");
      report(
        flags,
        out,
        () => `Wrote ${out}. To judge the folder: bedtwin view ${quote(recording)} --config ${quote(out)}`,
      );
    });
}
