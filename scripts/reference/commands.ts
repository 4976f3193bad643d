// The page of commands and flags, from the definitions that `--help` prints.
import type { Argument, Command, Option } from "commander";
import { commandGroups } from "../../apps/cli/src/program.ts";
import { code, pageOf, pageStart, table } from "./markdown.ts";

export function commandsPage(): string {
  const groups = Object.entries(commandGroups());
  const links = (commands: [Command, string][]): string =>
    commands.map(([command]) => `[${code(command.name())}](#${command.name()})`).join(", ");
  return pageOf([
    pageStart("Commands"),
    "Every command also takes `--json` and `--help`. [Conventions](../commands.md) has the exit codes and the environment.",
    table(
      ["To", "Commands"],
      groups.map(([job, commands]) => [job, links(commands)]),
    ),
    ...groups.flatMap(([, commands]) =>
      commands.flatMap(([command, example]) => sectionOf(command, example)),
    ),
  ]);
}

function sectionOf(command: Command, example: string): string[] {
  const help = command.createHelp();
  const argumentRow = (argument: Argument): string[] => [
    code(argument.required ? `<${argument.name()}>` : `[${argument.name()}]`),
    help.argumentDescription(argument),
  ];
  const optionRow = (option: Option): string[] => [
    code(option.flags),
    `${option.mandatory ? "Required: " : ""}${help.optionDescription(option)}`,
  ];
  return [
    `## ${command.name()}`,
    `${command.description()}.`,
    `\`\`\`sh\nbedtwin ${command.name()} ${example}\n\`\`\``,
    table(
      ["Takes", "Meaning"],
      [
        ...command.registeredArguments.map(argumentRow),
        ...command.options.filter(({ hidden }) => !hidden).map(optionRow),
      ],
    ),
  ];
}
