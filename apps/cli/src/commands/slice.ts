import { Command } from "commander";

export function slice(): Command {
  return new Command("slice");
}
