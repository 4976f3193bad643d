#!/usr/bin/env node
import { CommanderError } from "commander";
import { log } from "./output.ts";
import { createProgram } from "./program.ts";

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const { InputError } = await import("@bedtwin/scene");
    const { message, code = "failed", stack } = error as NodeJS.ErrnoException;
    log(`bedtwin: ${process.env.BEDTWIN_DEBUG ? stack : message}`);
    if (process.argv.includes("--json")) console.log(JSON.stringify({ error: { code, message } }));
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}
