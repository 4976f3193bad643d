import { setTimeout as sleep } from "node:timers/promises";
import { startPrinter } from "@bedtwin/sim-printer";
import { expect, test } from "vitest";
import { OpcUaConnection } from "../../monitor/src/sources/opcua/connection.ts";
import { simulate } from "../../sim-printer/test/bench-top.ts";

test("a connection outlasts five seconds in which neither end speaks", async () => {
  await using printer = await startPrinter(await simulate(), { standardModel: false });
  const connection = await OpcUaConnection.open(printer.address);
  await sleep(5000);
  const answer = connection.ask((session) => session.read({ nodeId: "i=2259" }));
  await expect(answer.finally(() => connection.close())).resolves.toMatchObject({ value: { value: 0 } });
});
