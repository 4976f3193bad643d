import type { ConfigFields } from "@bedtwin/monitor";
import { Command, Option } from "commander";
import { bedMmOption, phaseOption, recoatAxisOption } from "./flags.ts";

/** What a folder of frames cannot say for itself. */
export interface FolderFlags extends Pick<
  ConfigFields,
  "calibration" | "plan" | "phase" | "bedMm" | "recoatAxis"
> {
  config?: string;
  reference?: string;
}

export function withFolderFlags(command: Command): Command {
  const plan = new Option("--plan <file>", "a scenario with the job's parts, to slice into references");
  return (
    command
      .option("--config <file>", "the monitor's settings in YAML or JSON; flags override them")
      .option("--calibration <file>", "a file from `bedtwin calibrate`")
      .addOption(plan.conflicts("reference"))
      .option("--reference <dir>", "the planned layers, as images")
      .addOption(phaseOption())
      // A default would override the config and the calibration.
      .addOption(bedMmOption().default(undefined))
      .addOption(recoatAxisOption().default(undefined))
  );
}

/** The first of these flags that was given, as it is typed. */
export function givenFolderFlag(command: Command): string | undefined {
  const { options } = withFolderFlags(new Command());
  return options.find((option) => command.getOptionValue(option.attributeName()) !== undefined)?.long;
}

/** Flags under the names that a config has for them. */
export function asConfigFields<Flags extends FolderFlags>(flags: Flags): Flags & ConfigFields {
  return flags.reference === undefined ? flags : { ...flags, references: flags.reference, plan: undefined };
}
