import { setTimeout as sleep } from "node:timers/promises";
import { loginFromEnvironment, PrinterClient, type Store, type StoredBuild } from "@bedtwin/monitor";
import { type Moment, type Order, orderSchema, PHASES } from "@bedtwin/scene";
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { buildOf, parse, parseBody } from "../build-request.ts";
import { isControllable } from "../build-state.ts";
import type { PrinterControls } from "./api.ts";
import { savedScenarioOf, storedScenarioOf } from "./saved-scenario.ts";
import type { Twin, TwinBuild } from "./twin.ts";

/** Null is as fast as it goes. */
export const speedSchema = z.number().min(0.01).max(1000).nullable();

/** The monitor copies the printer's status into the store five times a second. */
const RECORDING = { everyMs: 40, tries: 50 };

/** An order, and the moment that the page showed when it was given. */
const answerSchema = z.looseObject({
  at: z
    .strictObject({ build: z.string(), layer: z.uint32(), phase: z.enum(PHASES), attempt: z.uint32() })
    .optional(),
  thenResume: z.boolean().optional(),
});

const injectionSchema = z.strictObject({
  fault: z.looseObject({}),
  layerCount: z.int().min(1).optional(),
});

/** What an operator can do to a build, and what only the owner of a simulated one can. */
export function controlRoutes(store: Store, twin: Twin): Hono {
  const own = ({ id }: StoredBuild): TwinBuild | undefined => twin.find(id);
  const mustOwn = (context: Context): TwinBuild => {
    const build = own(buildOf(store, context));
    if (build) return build;
    throw new HTTPException(409, { message: "This build is not running on the viewer's own printer." });
  };

  return new Hono()
    .get("/:id/controls", (context) => {
      const build = buildOf(store, context);
      // The first order then need not wait for the OPC UA library to load.
      if (isControllable(build)) void PrinterClient.prepare();
      const { layersPerSecond } = own(build) ?? {};
      const scenario = storedScenarioOf(store, build);
      const controls: PrinterControls = {
        twin: layersPerSecond ? { layersPerSecond, faults: scenario?.faults ?? [] } : null,
        failure: twin.failures.get(build.id) ?? null,
        isSavable: scenario !== undefined,
      };
      return context.json(controls);
    })
    .post("/:id/orders", async (context) => {
      const { at, thenResume, ...order } = await parseBody(answerSchema, context, "order");
      await sendOrder(store, twin, buildOf(store, context), {
        order: parse(orderSchema, order, "order"),
        at,
        thenResume,
      });
      return context.json({});
    })
    .post("/:id/faults", async (context) => {
      const { fault, layerCount } = await parseBody(injectionSchema, context, "fault");
      return context.json(await mustOwn(context).call.inject(fault, layerCount));
    })
    .post("/:id/speed", async (context) => {
      const speed = await parseBody(z.strictObject({ layersPerSecond: speedSchema }), context, "speed");
      const build = mustOwn(context);
      build.layersPerSecond = speed.layersPerSecond ?? Infinity;
      await build.call.setSpeed(build.layersPerSecond);
      return context.json({});
    })
    .get("/:id/scenario", async (context) => {
      // If the build ends meanwhile, it stores its own scenario, truth and score.
      await own(buildOf(store, context))
        ?.call.takeStock()
        .catch(() => {});
      const { name, type, bytes } = await savedScenarioOf(store, buildOf(store, context));
      return context.body(bytes, 200, {
        "Content-Type": type,
        "Content-Disposition": `attachment; filename*=UTF-8''${encodeURIComponent(name)}`,
      });
    });
}

interface SentOrder {
  order: Order;
  at?: Moment & { build: string };
  thenResume?: boolean;
}

/** Gives an order over OPC UA, on a connection of its own, and waits until the store shows it. */
export async function sendOrder(
  store: Store,
  twin: Twin,
  build: StoredBuild,
  { order, at, thenResume }: SentOrder,
): Promise<void> {
  if (!isControllable(build))
    throw new HTTPException(409, { message: "This build has no printer connected to it." });
  const recorded = (): number => store.operatorActions(build.id).length;
  const before = recorded();
  // The monitor has left its certificate and its trust list in the store. The viewer's own printer has no users.
  const login = twin.find(build.id) ? undefined : loginFromEnvironment();
  const printer = await PrinterClient.connect(build.source, { store: store.folder, login });
  try {
    await (at ? printer.answer(at, order, thenResume) : printer.order(order));
  } finally {
    await printer.close();
  }
  for (let tries = 0; tries < RECORDING.tries && recorded() === before; tries++)
    await sleep(RECORDING.everyMs);
}
