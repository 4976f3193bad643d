import { type BuildJob, PrinterClient } from "@bedtwin/monitor";
import { type Action, ACTIONS, type Box, DEFECT_KINDS, type DefectKind } from "@bedtwin/scene";
import { Random } from "@bedtwin/synth-data";

type Guess = (bed: Box, random: Random) => { action: Action; findings: { kind: DefectKind; box: Box }[] };

/** Baseline monitors that never look at a frame. A campaign that one of them passes proves nothing. */
const BASELINES = {
  "always-fine": () => ({ action: "continue", findings: [] }),
  "always-alarm": (bed) => ({ action: "alarm", findings: DEFECT_KINDS.map((kind) => ({ kind, box: bed })) }),
  random([, [widthMm, depthMm]], random) {
    const action = random.chance(0.5) ? "continue" : random.pick(ACTIONS.slice(1));
    const [x, y, sideMm] = [random.between(0, widthMm), random.between(0, depthMm), random.logBetween(2, 50)];
    const box: Box = [
      [x, y],
      [x + sideMm, y + sideMm],
    ];
    return { action, findings: action === "continue" ? [] : [{ kind: random.pick(DEFECT_KINDS), box }] };
  },
} satisfies Record<string, Guess>;

export function isBaseline(name: string): name is keyof typeof BASELINES {
  return Object.hasOwn(BASELINES, name);
}

export function baselineMonitor(
  name: keyof typeof BASELINES,
): (address: string, stop: AbortSignal) => Promise<void> {
  return async (address, stop) => {
    const printer = await PrinterClient.connect(address);
    stop.addEventListener("abort", () => void printer.close());
    try {
      stop.throwIfAborted();
      await guessAll(printer, await printer.job(), BASELINES[name]);
    } finally {
      await printer.close();
    }
  };
}

async function guessAll(
  printer: PrinterClient,
  { build, grid, parts }: BuildJob,
  guess: Guess,
): Promise<void> {
  const bed: Box = [
    [0, 0],
    [grid.width * grid.mmPerPx, grid.height * grid.mmPerPx],
  ];
  const random = new Random(0, "control", JSON.stringify(parts));
  const nothing = new Uint16Array();
  for await (const { layer, phase, attempt } of printer.join()) {
    const { action, findings } = guess(bed, random);
    const seen = { judged: true, findings, metal: nothing, defects: nothing };
    await printer.sendVerdict({ build, layer, phase, attempt, action, reason: "", seen });
  }
}
