import { Command } from "commander";

export function printer(): Command {
  return new Command("printer");
}
