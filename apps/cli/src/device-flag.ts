import type { Command } from "commander";

/** For a command that runs a network. The choice is put in the environment, where its child processes find it too. */
export function withDevice(command: Command): Command {
  return command
    .option("--device <name>", "where networks run: cpu (the default), cuda, dml, coreml or webgpu")
    .on("option:device", (device: string) => (process.env.BEDTWIN_DEVICE = device));
}
