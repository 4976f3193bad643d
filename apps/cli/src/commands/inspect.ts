import { Command } from "commander";

export function inspect(): Command {
  return new Command("inspect");
}
