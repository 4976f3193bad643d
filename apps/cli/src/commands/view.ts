import { Command } from "commander";

export function view(): Command {
  return new Command("view");
}
