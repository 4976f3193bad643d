import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Argument, Command } from "commander";
import { type JsonFlag, report } from "../output.ts";

interface Flags extends JsonFlag {
  force?: boolean;
}

/** Each one's files in `examples`, and the commands that try them. */
const EXAMPLES: Record<string, { files: string[]; next: string[] }> = {
  python: {
    files: ["monitor.py", "campaign.yaml"],
    next: [
      "python -m pip install asyncua opencv-python-headless",
      'bedtwin validate campaign.yaml --monitor "python monitor.py"',
    ],
  },
  typescript: {
    files: ["monitor.ts", "printer.test.ts"],
    next: ["npm install --save-dev tsx vitest", "npx vitest run printer.test.ts"],
  },
  "node-map": { files: ["plc.yaml"], next: ["bedtwin monitor opc.tcp://HOST:4840 --node-map plc.yaml"] },
};

export function example(): Command {
  return new Command("example")
    .description("Copy a working monitor or node map to start your own from")
    .addArgument(new Argument("<name>", "which one").choices(Object.keys(EXAMPLES)))
    .option("--force", "replace the files if they exist")
    .action(async (name: string, { force = false, ...flags }: Flags) => {
      const { checkOutputs, writeOutput } = await import("@bedtwin/scene");
      const { files, next } = EXAMPLES[name];
      checkOutputs(files, force);
      for (const file of files) await writeOutput(file, await readFile(shipped(file)), force);
      report(flags, { files }, () => [`Wrote ${files.join(" and ")}. Next:`, ...next].join("\n  "));
    });
}

function shipped(file: string): string {
  // As source, this file lies in a workspace, where the root package's name does not resolve.
  const manifest = import.meta.url.endsWith(".ts") ? "../../../../package.json" : "bedtwin/package.json";
  return join(createRequire(import.meta.url).resolve(manifest), "../examples", file);
}
