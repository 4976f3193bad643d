import type { JudgeChoice } from "@bedtwin/monitor";
import { Command, Option } from "commander";
import { numberIn, numberList } from "./flags.ts";

/** The flags of every command that reads real frames. None has a default, which would override the config. */
export function withFrameFlags(command: Command): Command {
  for (const option of frameOptions()) command.addOption(option.helpGroup("Real frames:"));
  return command;
}

/** The first of those flags that was given, as it is typed. */
export function givenFrameFlag(command: Command): string | undefined {
  return frameOptions().find((option) => command.getOptionValue(option.attributeName()) !== undefined)?.long;
}

function frameOptions(): Option[] {
  return [
    new Option("--config <file>", "settings from `bedtwin setup`, in YAML or JSON; flags override them"),
    new Option("--phase <phase>", "after which step the frames were taken").choices(["exposure", "recoat"]),
    new Option("--bed-mm <n>", "the bed's width").argParser(numberIn({ min: 1, max: 2000 })),
    new Option("--bed-depth-mm <n>", "its depth within --corners, if it is not square").argParser(
      numberIn({ min: 1, max: 2000 }),
    ),
    recoatAxisOption(),
    new Option("--corners <x,y,...>", "the bed's four corners in pixels, clockwise from top left").argParser(
      numberList,
    ),
    new Option("--calibration <file>", "a file from `bedtwin calibrate`, or a machine profile").conflicts(
      "corners",
    ),
    new Option("--bits <n>", "how many bits of a 16-bit file the camera uses").argParser(
      numberIn({ min: 8, max: 16, whole: true }),
    ),
    new Option("--layer-um <n>", "the layers' thickness").argParser(numberIn({ min: 1, max: 1000 })),
    new Option(
      "--reference <dir>",
      "the planned layers, paired by name or else by layer; or one file for all",
    ),
    new Option("--layout <file>", "how references in colour pack their part ids"),
    new Option("--plan <file>", "a scenario with the job's parts, to slice into references").conflicts(
      "reference",
    ),
    new Option("--pattern <names>", "the frames' names, such as {job}_L{layer}_{phase:pre|post}"),
    new Option("--numbering <kind>", "what the numbers in the names count").choices([
      "layers",
      "twos",
      "recoat-first",
      "exposure-first",
    ]),
    new Option("--counts-from <0|1>", "the number of a build's first frame").argParser(
      numberIn({ min: 0, max: 1, whole: true }),
    ),
    new Option("--job <name>", "of a folder's jobs, the one to read"),
  ];
}

export function recoatAxisOption(): Option {
  const meaning = "the recoater travels along the picture's rows (x) or columns (y)";
  return new Option("--recoat-axis <axis>", meaning).choices(["x", "y"]);
}

/** A `JudgeChoice` as flags give it. */
export type JudgeFlags = Omit<JudgeChoice, "model" | "policy"> & { model?: string; policy?: string };

/** The flags of every command that judges frames. */
export function withJudgeFlags(command: Command): Command {
  const papers = "xception-unet, squeezenet, squeezenet-single, squeezenet-pruned, otsu, adaptive";
  const annotation = "how metal is given to parts: tracking (the default), or the segmentation paper's 7x7";
  const options = [
    new Option("--model <name|file>", `bedtwin (the default), ${papers} or an ONNX file`),
    new Option("--policy <name|file>", "what to do about findings: default, three-patches or a file"),
    new Option("--annotation <method>", annotation).choices(["tracking", "7x7"]),
    deviceOption(),
  ];
  for (const option of options) command.addOption(option.helpGroup("Judging:"));
  return command;
}

/** Those flags alone, to be passed on whole. */
export function judgeChoiceOf({ model, policy, annotation, device }: JudgeFlags): JudgeFlags {
  return { model, policy, annotation, device };
}

export function deviceOption(): Option {
  return new Option("--device <name>", "where networks run: cpu (the default), cuda, dml, coreml or webgpu");
}
