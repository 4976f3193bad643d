import { PrinterClient } from "@bedtwin/monitor";
import type { Order } from "@bedtwin/scene";
import { startStillPrinter, withPrinter } from "../opcua-peer/exchange.ts";
import { medianMs, type Row, row } from "../row.ts";
import { slowestRow } from "./goals.ts";
import { plateScenario, SHARP_EYED } from "./stores.ts";

const ORDERS: Order[] = [
  { action: "pause" },
  { action: "resume" },
  { action: "set-dose", dose: 1.2 },
  { action: "set-exposure", exposure: 1.2 },
  { action: "replace-blade" },
  { action: "exclude-part", part: 7 },
];

export async function opcuaRows(): Promise<Row[]> {
  const usual = await withClient(plateScenario(20), frameCost);
  return withClient(plateScenario(200, SHARP_EYED), async (client, bytes) => {
    const { ms } = await frameCost(client, bytes);
    const calls = {
      job: () => client.job(),
      status: () => client.status(),
      log: () => client.operatorActions(),
      reference: () => client.reference(1),
      ...Object.fromEntries(ORDERS.map((order) => [order.action, () => client.order(order)])),
    };
    return [
      row({
        name: "opcua-pixels",
        peer: "a usual frame, in proportion to its bytes and a tenth more",
        target: 1,
        oursMs: ms,
        peerMs: (1.1 * usual.ms * bytes) / usual.bytes,
        detail: "A frame of 20 megapixels and 200 parts, which takes two messages, and its verdict",
      }),
      await slowestRow("opcua-calls", "A plate of 200 parts", calls),
    ];
  });
}

async function frameCost(client: PrinterClient, bytes: number): Promise<{ ms: number; bytes: number }> {
  return { ms: await medianMs(Math.ceil(5e8 / bytes), withPrinter(client)), bytes };
}

async function withClient<T>(
  scenario: object,
  use: (client: PrinterClient, frameBytes: number) => Promise<T>,
): Promise<T> {
  const printer = startStillPrinter();
  try {
    const { address, image } = await printer.call.start(scenario);
    const client = await PrinterClient.connect(address);
    return await use(client, image.data.length).finally(() => client.close());
  } finally {
    await printer.stop();
  }
}
