import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { fileURLToPath } from "node:url";
import { tuneHeapForFrames, type Remote, startChild } from "@bedtwin/runtime";
import { planBuild } from "@bedtwin/scene";
import { type Printer, startPrinter } from "@bedtwin/sim-printer";
import { loadScenario, Simulation } from "@bedtwin/synth-data";
import type { observers } from "./peers/observers.ts";
import { median, type Row, row } from "./row.ts";

const OBSERVERS = 10;
const ROUNDS = 3;
/** Under 20% slower. */
const TARGET = 0.84;
/** How far a printer may run ahead of a joined observer. */
const LEAD_FRAMES = 6;

const CASES = [
  { name: "observers", speed: Infinity, layers: 120, appetite: "values", target: TARGET },
  { name: "observers-frames", speed: 500, layers: 30, appetite: "frames", target: TARGET },
  // The build is longer than the frames that are kept, so those that they miss show.
  { name: "observers-frames-max", speed: Infinity, layers: 80, appetite: "frames", target: TARGET },
  { name: "observers-joined-max", speed: Infinity, layers: 30, appetite: "every frame", target: 0.5 },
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
  { name, speed, layers, appetite, target }: (typeof CASES)[number],
): Promise<Row> {
  const scenario = await loadScenario("healthy");
  const plan = await planBuild(scenario);
  let sent = { frames: 0, notifications: 0 };
  const msPerLayer = async (count: number, sockets: Socket[] = []): Promise<number> => {
    const { controller } = printer.load(new Simulation(scenario, plan), {
      speed,
      layers,
      waitForMonitor: true,
    });
    await clients.arrive(printer.address, count);
    // The first frame also sets the camera up.
    const begun = once(controller, "step").then(() => performance.now());
    await clients.read(appetite);
    const written: Promise<unknown>[] = [];
    if (sockets.length > 0)
      controller.on("step", () => written.push(writeToAll(controller.feed.latest[0], sockets)));
    controller.start();
    const startMs = await begun;
    while (!controller.cycle.outcome) await once(controller, "change");
    await written.at(-1 - LEAD_FRAMES);
    const ms = (performance.now() - startMs) / layers;
    await written.at(-1);
    const left = await clients.leave();
    if (count > 0) sent = left;
    return ms;
  };
  const [alone, watched, bare]: number[][] = [[], [], []];
  const sockets = appetite === "every frame" ? await bareSockets(clients) : [];
  for (let round = 0; round < ROUNDS; round++) {
    alone.push(await msPerLayer(0));
    watched.push(await msPerLayer(OBSERVERS));
    if (sockets.length > 0) bare.push(await msPerLayer(0, sockets));
  }
  for (const socket of sockets) socket.destroy();
  const bound =
    bare.length > 0
      ? `. Writing the same frames to bare sockets takes ${median(bare).toFixed(1)} ms, so loopback itself allows a ratio of ${(median(alone) / median(bare)).toFixed(2)}`
      : "";
  const pace = speed === Infinity ? "as fast as it can" : `at ${speed} times real time`;
  const joined = appetite === "every frame" ? ", joined" : "";
  const read = `${joined}, and read ${Math.round(sent.frames / OBSERVERS)} of the ${2 * layers} frames of 1.3 MB`;
  return row({
    name,
    peer: "the same build with no client",
    target,
    oursMs: median(watched),
    peerMs: median(alone),
    detail:
      `ms a layer of "healthy", built ${pace}. ${OBSERVERS} clients in another process each subscribed to status, ` +
      `process values and alarms (${Math.round(sent.notifications / OBSERVERS)} notifications)${appetite === "values" ? "" : read}${bound}`,
  });
}

/** Plain connections to the clients' process, which reads what comes and drops it. */
async function bareSockets(clients: Remote<typeof observers>): Promise<Socket[]> {
  const sockets: Socket[] = [];
  const server = createServer((socket) => sockets.push(socket)).listen(0, "127.0.0.1");
  await once(server, "listening");
  await clients.drain((server.address() as AddressInfo).port, OBSERVERS);
  while (sockets.length < OBSERVERS) await once(server, "connection");
  server.close();
  return sockets;
}

async function writeToAll(
  frame: { picture(): Promise<{ data: Uint8Array }> },
  sockets: Socket[],
): Promise<void> {
  const { data } = await frame.picture();
  await Promise.all(sockets.map((socket) => new Promise((resolve) => socket.write(data, resolve))));
}
