// A monitor that holds each fresh layer of powder against the first.
// npx tsx monitor.ts opc.tcp://127.0.0.1:4840
import { PrinterClient } from "bedtwin/monitor";
import { type Action, decodeFrame, Rectifier } from "bedtwin/scene";

const printer = await PrinterClient.connect(process.argv[2]);
const { build, calibration, grid } = await printer.job();
const rectifier = new Rectifier(calibration, grid);
let clean: Uint8Array | undefined;

// The client checks each frame, asks again for a damaged one, and leaves out repeats.
for await (const { layer, phase, attempt, pictures, loss } of printer.join()) {
  let action: Action = loss ? "alarm" : "continue";
  let reason = loss ? `The frame ${loss}.` : "";
  if (phase === "recoat" && !loss) {
    const bed = rectifier.rectify(await decodeFrame(pictures[0])).data;
    const first = (clean ??= bed);
    const changedMm2 = bed.filter((grey, at) => Math.abs(grey - first[at]) > 25).length * grid.mmPerPx ** 2;
    if (changedMm2 > 10) {
      action = attempt === 1 ? "recoat" : "alarm";
      reason = `${Math.round(changedMm2)} mm² of the powder has changed.`;
    }
  }
  console.log(`Layer ${layer} after ${phase}: ${action} ${reason}`.trim());
  await printer.sendVerdict({ build, layer, phase, attempt, action, reason });
}
await printer.close();
