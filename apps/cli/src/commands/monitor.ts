import { Command } from "commander";

export function monitor(): Command {
  return new Command("monitor");
}
