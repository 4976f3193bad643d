import { PrinterClient } from "bedtwin/monitor";
import { startPrinter } from "bedtwin/sim-printer";
import { expect, onTestFinished, test } from "vitest";

test("a pause holds the printer at its first layer", async () => {
  // These three lines give any client a printer of its own, on a free port.
  const printer = await startPrinter("healthy", { layers: 3 });
  onTestFinished(printer.close);
  const client = await PrinterClient.connect(printer.address);

  for await (const shot of client.join()) {
    await client.sendVerdict({ ...shot, action: "pause", reason: "Have a look." });
    break;
  }
  expect(await client.status()).toMatchObject({ state: "paused", reason: "Have a look.", layer: 1 });
  await client.close();
});
