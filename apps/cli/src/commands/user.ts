import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import type { Role } from "@bedtwin/protocol";
import { Command, Option } from "commander";
import { storeOption } from "../flags.ts";
import { type JsonFlag, report } from "../output.ts";
import { roleOption } from "../role-option.ts";
import { table } from "../table.ts";

interface Flags extends JsonFlag {
  store: string;
  role?: Role;
  remove?: boolean;
}

export function user(): Command {
  return new Command("user")
    .summary("Let someone log in to the printer")
    .description("Let someone log in to the printer (the password is asked for, or in BEDTWIN_PASSWORD)")
    .argument("[name]", "with none, the users are listed")
    .addOption(roleOption("what the user may do; a new one is an observer by default"))
    .addOption(new Option("--remove", "take the user off the list").conflicts("role"))
    .addOption(storeOption())
    .action(async (name: string | undefined, flags: Flags) => {
      const { InputError } = await import("@bedtwin/scene");
      const { PASSWORD_VARIABLE } = await import("@bedtwin/protocol");
      const { checkUserName, Users } = await import("@bedtwin/sim-printer");
      const users = new Users(flags.store);
      if (name === undefined) {
        if (flags.role || flags.remove)
          throw new InputError("bad-user", 'Name the user. "bedtwin user" alone lists them.');
      } else if (flags.remove) {
        await users.remove(name);
      } else {
        checkUserName(name);
        const role =
          flags.role ?? (await users.list()).find((each) => each.name === name)?.role ?? "observer";
        await users.set(name, role, process.env[PASSWORD_VARIABLE] || (await askPassword(name)));
      }
      report(flags, { users: await users.list() }, (listed) =>
        listed.users.length === 0
          ? `${flags.store} has no users.`
          : table(
              ["User", "Role"],
              listed.users.map((each) => [each.name, each.role]),
            ).join("\n"),
      );
    });
}

/** One line of standard input. At a terminal, what is typed does not show. */
async function askPassword(name: string): Promise<string> {
  const terminal = Boolean(process.stdin.isTTY);
  const unseen = new Writable({ write: (_text, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: unseen, terminal });
  if (terminal) process.stderr.write(`Password for ${name}: `);
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (terminal) process.stderr.write("\n");
  // PowerShell puts a byte order mark before what it pipes.
  return value.replace(/^\uFEFF/, "");
}
