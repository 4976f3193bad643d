import { Command } from "commander";

export function train(): Command {
  return new Command("train");
}
