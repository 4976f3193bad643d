import { Command } from "commander";

export function run(): Command {
  return new Command("run");
}
