import { randomUUID } from "node:crypto";
import { InputError, type Machine, MAX_FRAME_BYTES, type Outcome, skipRsaSelfTest } from "@bedtwin/scene";
import type { Simulation } from "@bedtwin/synth-data";
import { type Clock, systemClock } from "./clock.ts";
import { Controller } from "./controller.ts";
import type { Pace } from "./pace.ts";

export interface PrinterOptions {
  /** 0, the default, takes a free one. */
  port?: number;
  pace: Pace;
  /** Build only this many layers. */
  layers?: number;
  /** Spread no powder until a monitor has joined. */
  waitForMonitor?: boolean;
  clock?: Clock;
}

export interface Printer {
  address: string;
  controller: Controller;
  /** Settles once the build has ended and every client has left. */
  finished: Promise<Outcome>;
  close(): Promise<void>;
}

/** Starts a build on a printer that answers OPC UA on loopback. */
export async function startPrinter(
  simulation: Simulation,
  { port = 0, pace, layers, waitForMonitor = false, clock = systemClock }: PrinterOptions,
): Promise<Printer> {
  checkFramesFit(simulation.plan.machine);
  // The name is drawn afresh, so it says nothing about the seed and no two runs share one.
  const controller = new Controller(simulation, { build: randomUUID(), clock, pace, layers });
  skipRsaSelfTest();
  const { serve } = await import("./opcua/server.ts");
  const server = await serve(controller, port);
  const finished = new Promise<Outcome>((resolve, reject) => {
    controller.on("error", reject).on("change", () => {
      const { outcome } = controller.cycle;
      if (outcome) void server.vacant().then(() => resolve(outcome));
    });
  });
  if (waitForMonitor) controller.once("join", () => controller.start());
  else controller.start();
  return {
    address: server.address,
    controller,
    finished,
    async close() {
      controller.stop();
      await server.close();
    },
  };
}

function checkFramesFit({ name, camera, look: { sensor } }: Machine): void {
  const bytes = camera.widthPx * camera.heightPx * Math.ceil(sensor.bits / 8);
  if (sensor.jpegQuality || bytes <= MAX_FRAME_BYTES) return;
  throw new InputError(
    "frame-too-large",
    `A raw frame of ${name} has ${(bytes / 1e6).toFixed(1)} MB, and OPC UA carries ${MAX_FRAME_BYTES / 1e6}; ` +
      "set look.sensor.jpegQuality, or give the camera fewer pixels or bits",
  );
}
