import { type Command, Option } from "commander";
import { numberList } from "./flags.ts";

/** The flags of every command that reads labelled frames or a store's. */
export function withLabelFlags(command: Command): Command {
  const options = [
    new Option(
      "--labels <path>",
      "masks, COCO or YOLO that lie apart from the frames: a folder, zip or file",
    ),
    new Option(
      "--classes <map>",
      "our class for each of yours, as Scratch=streak,Glare=background or a YAML file",
    ),
    new Option(
      "--healthy <ids>",
      "of a store, take these builds as free of defects, in place of its reviews",
    ).argParser(numberList),
  ];
  for (const option of options) command.addOption(option.helpGroup("Labels:"));
  return command;
}
