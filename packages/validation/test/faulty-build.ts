import { setTimeout as sleep } from "node:timers/promises";
import { loadJudge, policySchema, watchPrinter } from "@bedtwin/monitor";
import { startPrinter } from "@bedtwin/sim-printer";
import { onTestFinished, vi } from "vitest";
import { frameFolder } from "../../monitor/test/frame-folder.ts";
import { simulate } from "../../sim-printer/test/bench-top.ts";

/** Sees nothing, so every exposure is a gross deviation: the monitor raises alarms, and pauses in layer 3. */
export const blind = {
  name: "blind",
  async segment({ width, height }) {
    const cells = { columns: width / 4, rows: height / 4, cellPx: 4 };
    return { metal: new Uint16Array(), cells, defects: new Float32Array(6 * cells.columns * cells.rows) };
  },
};

export const QUIET = policySchema.parse({ rules: { deviation: "continue" } });

export const momentsOf = (layerCount) =>
  Array.from({ length: layerCount }, (_, index) => [`${index + 1} recoat`, `${index + 1} exposure`]).flat();

/** Two cylinders of so many layers. */
export const tall = (layerCount) =>
  [18, 42].map((x) => ({ shape: "cylinder", diameterMm: 12, heightMm: layerCount * 0.05, at: [x, 30] }));

/**
 * Has the real monitor watch a build to its end. `breaches` are the moments that the machine left before their verdict
 * was both in the store and accepted, and the verdicts that took effect twice.
 */
export async function buildThrough(scenario, printerOptions = {}, { slowMs = 0, ...watchOptions } = {}) {
  const { store, notes } = frameFolder();
  const simulation = await simulate(scenario);
  const printer = await startPrinter(simulation, { standardModel: false, ...printerOptions });
  onTestFinished(printer.close);
  const { controller } = printer;
  const nameOf = ({ layer, phase }) => `${layer} ${phase}`;
  const [accepted, breaches, pauses] = [new Set(), [], new Set()];
  controller.on("verdict", (verdict) => {
    if (accepted.has(nameOf(verdict))) breaches.push(`${nameOf(verdict)} twice`);
    accepted.add(nameOf(verdict));
  });
  controller.on("change", () => pauses.add(controller.reason));
  for (const move of ["recoat", "expose"]) {
    const make = simulation[move].bind(simulation);
    vi.spyOn(simulation, move).mockImplementation(() => {
      const left = controller.cycle.moment;
      if (left.layer > 0 && !(accepted.has(nameOf(left)) && store.result(1, left)))
        breaches.push(nameOf(left));
      return make();
    });
  }

  const model = {
    ...blind,
    segment: async (image) => (slowMs && (await sleep(slowMs)), blind.segment(image)),
  };
  const [report] = await watchPrinter({
    address: printer.address,
    store,
    judge: await loadJudge({ model, policy: QUIET }),
    once: true,
    onNote: (note) => notes.push(note),
    ...watchOptions,
  });
  const stored = store.results(1).map((result) => nameOf(result) + (result.fault ? " missed" : ""));
  return { printer, store, stored, report, breaches, notes, pauses: [...pauses] };
}
