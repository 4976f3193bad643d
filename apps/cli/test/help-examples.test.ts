import { split } from "shlex";
import { expect, test, vi } from "vitest";
import { commandGroups } from "../src/program.ts";

const examples = Object.values(commandGroups())
  .flat()
  .map(([command, example]) => ({ name: command.name(), command, example }));

test.each(examples)("$name accepts its own example", async ({ command, example }) => {
  const action = vi.fn<() => void>();
  await command.exitOverride().action(action).parseAsync(split(example), { from: "user" });
  expect(action).toHaveBeenCalledOnce();
});
