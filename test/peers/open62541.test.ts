import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { startPrinter } from "@bedtwin/sim-printer";
import { expect, it } from "vitest";
import { simulate } from "../../packages/sim-printer/test/bench-top.ts";
import { compileWithOpen62541 } from "../../scripts/open62541.ts";

it("is judged by open62541, which refreshes its alarms and reads its history", async () => {
  const client = compileWithOpen62541(fileURLToPath(new URL("open62541_client.c", import.meta.url)));
  await using printer = await startPrinter(await simulate());
  const { stdout } = await promisify(execFile)(client, [printer.address]).catch((failure) => failure);
  expect(stdout.trim().split("\n")).toEqual([
    `frame ${200 * 160}`,
    "event 2787 -",
    "event 0 Paused",
    "event 0 Finding",
    "event 2788 -",
    "past state building",
    "past state paused",
    "past event 0 Paused",
    "past event 0 Finding",
  ]);
});
