import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { tuneHeapForFrames, type Remote, startChild } from "@bedtwin/runtime";
import { planBuild } from "@bedtwin/scene";
import { type Printer, startPrinter } from "@bedtwin/sim-printer";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import type { observers } from "./peers/observers.ts";
import { median, type Row, row } from "./row.ts";

const OBSERVERS = 10;
const ROUNDS = 5;
/** Under 20% slower. */
const TARGET = 0.84;

const CASES = [
  { name: "observers", speed: Infinity, layers: 300, appetite: "values" },
  { name: "observers-frames", speed: 500, layers: 30, appetite: "frames" },
  // The build is longer than the frames that are kept, so those that they miss show.
  { name: "observers-frames-max", speed: Infinity, layers: 150, appetite: "frames" },
  { name: "observers-joined-max", speed: Infinity, layers: 20, appetite: "every frame" },
] as const;

/** How much ten clients that only watch slow a printer down. No monitor judges, so nothing hides their cost. */
export async function benchObservers(): Promise<Row[]> {
  tuneHeapForFrames();
  const child = startChild<typeof observers>(
    "observers",
    fileURLToPath(new URL("peers/observers.ts", import.meta.url)),
  );
  await using printer = await startPrinter("healthy");
  try {
    const rows: Row[] = [];
    for (const each of CASES) rows.push(await compare(printer, child.call, each));
    return rows;
  } finally {
    await child.stop();
  }
}

async function compare(
  printer: Printer,
  clients: Remote<typeof observers>,
  { name, speed, layers, appetite }: (typeof CASES)[number],
): Promise<Row> {
  const scenario = await loadScenario("healthy");
  const plan = await planBuild(scenario);
  let sent = { frames: 0, notifications: 0 };
  const msPerLayer = async (count: number): Promise<number> => {
    const { controller } = printer.load(new Simulation(scenario, plan), {
      speed,
      layers,
      waitForMonitor: true,
    });
    await clients.arrive(printer.address, count);
    // The first frame also sets the camera up.
    const begun = once(controller, "step").then(() => performance.now());
    await clients.read(appetite);
    controller.start();
    const startMs = await begun;
    while (!controller.cycle.outcome) await once(controller, "change");
    const ms = (performance.now() - startMs) / layers;
    sent = await clients.leave();
    return ms;
  };
  const [alone, watched]: number[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    alone.push(await msPerLayer(0));
    watched.push(await msPerLayer(OBSERVERS));
  }
  const pace = speed === Infinity ? "as fast as it can" : `at ${speed} times real time`;
  const joined = appetite === "every frame" ? ", joined" : "";
  const read = `${joined}, and read ${Math.round(sent.frames / OBSERVERS)} of the ${2 * layers} frames of 1.3 MB`;
  return row({
    name,
    peer: "the same build with no client",
    target: TARGET,
    oursMs: median(watched),
    peerMs: median(alone),
    detail:
      `ms a layer of "healthy", built ${pace}. ${OBSERVERS} clients in another process each subscribed to status, ` +
      `process values and alarms (${Math.round(sent.notifications / OBSERVERS)} notifications)${appetite === "values" ? "" : read}`,
  });
}
