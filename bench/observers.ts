import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { planBuild, type Remote, startChild } from "@bedtwin/scene";
import { leaveRoomForFrames, type Printer, startPrinter } from "@bedtwin/sim-printer";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import type { observers } from "./peers/observers.ts";
import { median, type Row, row } from "./row.ts";

const OBSERVERS = 10;
const ROUNDS = 5;
/** Under 20% slower. */
const TARGET = 0.84;

const CASES = [
  { name: "observers", speed: Infinity, layers: 300, readsFrames: false, target: TARGET },
  { name: "observers-frames", speed: 300, layers: 15, readsFrames: true, target: TARGET },
  // Ten copies of every frame at this pace would be gigabytes a second, so this shows what they cost.
  { name: "observers-frames-max", speed: Infinity, layers: 20, readsFrames: true, target: null },
];

/** How much ten clients that only watch slow a printer down. No monitor judges, so nothing hides their cost. */
export async function benchObservers(): Promise<Row[]> {
  leaveRoomForFrames();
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
  { name, speed, layers, readsFrames, target }: (typeof CASES)[number],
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
    await clients.arrive(printer.address, count, readsFrames);
    controller.start();
    // The first frame also sets the camera up.
    await once(controller, "step");
    const startMs = performance.now();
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
  const frames = readsFrames
    ? `, and read ${sent.frames / OBSERVERS} of the ${2 * layers} frames of 1.3 MB`
    : "";
  return row({
    name,
    peer: "the same build with no client",
    target,
    oursMs: median(watched),
    peerMs: median(alone),
    detail:
      `ms a layer of "healthy", built ${pace}. ${OBSERVERS} clients in another process each subscribed to status, ` +
      `process values and alarms (${Math.round(sent.notifications / OBSERVERS)} notifications)${frames}`,
  });
}
