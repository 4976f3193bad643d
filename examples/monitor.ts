// A monitor that holds each fresh layer of powder against the first.
// npx tsx monitor.ts opc.tcp://127.0.0.1:4840
import { setTimeout as sleep } from "node:timers/promises";
import { PrinterClient } from "bedtwin/monitor";
import { type Action, BedtwinError, decodeFrame, InputError, Rectifier } from "bedtwin/scene";

const firstBeds = new Map<string, Uint8Array>();

async function watch(printer: PrinterClient): Promise<void> {
  const { calibration, grid } = await printer.job();
  const rectifier = new Rectifier(calibration, grid);
  // The client checks each frame, asks again for a damaged one, and leaves out repeats.
  for await (const { build, layer, phase, attempt, pictures, loss } of printer.join()) {
    let action: Action = loss ? "alarm" : "continue";
    let reason = loss ? `The frame ${loss}.` : "";
    if (phase === "recoat" && !loss) {
      const bed = rectifier.rectify(await decodeFrame(pictures[0])).data;
      const first = firstBeds.get(build) ?? bed;
      firstBeds.set(build, first);
      const changedMm2 = bed.filter((grey, at) => Math.abs(grey - first[at]) > 25).length * grid.mmPerPx ** 2;
      if (changedMm2 > 10) {
        action = attempt === 1 ? "recoat" : "alarm";
        reason = `${Math.round(changedMm2)} mm² of the powder has changed.`;
      }
    }
    console.log(`Layer ${layer} after ${phase}: ${action} ${reason}`.trim());
    await printer.sendVerdict({ build, layer, phase, attempt, action, reason });
  }
}

// The printer waits for a monitor that it has lost, and shows it the frame in hand again.
for (;;) {
  try {
    const printer = await PrinterClient.connect(process.argv[2]);
    await watch(printer).finally(() => printer.close());
    break;
  } catch (error) {
    if (!(error instanceof BedtwinError) || error instanceof InputError) throw error;
    console.error(`${error.message} Trying again.`);
    await sleep(500);
  }
}
