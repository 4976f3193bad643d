import { loginFromEnvironment, PrinterClient, type Store, type StoredBuild } from "@bedtwin/monitor";
import { type Order, type Scenario, orderSchema } from "@bedtwin/scene";
import type { FaultSpec } from "@bedtwin/synth-data";
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { buildOf, isControllable, parseBody, stateOf } from "../build-request.ts";
import type { PrinterControls } from "./api.ts";
import { savedScenario } from "./saved-scenario.ts";
import type { Twin, TwinBuild } from "./twin.ts";

/** Null is as fast as it goes. */
export const speedSchema = z.number().min(0.01).max(1000).nullable();

const injectionSchema = z.strictObject({
  fault: z.looseObject({}),
  layerCount: z.int().min(1).optional(),
});

/** What an operator can do to a build, and what only the owner of a simulated one can. */
export function controlRoutes(store: Store, twin: Twin): Hono {
  const own = ({ id }: StoredBuild): TwinBuild | undefined =>
    twin.current?.id === id ? twin.current : undefined;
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
      const scenario = scenarioOf(store, build);
      const controls: PrinterControls = {
        twin: layersPerSecond ? { layersPerSecond, faults: scenario?.faults ?? [] } : null,
        failure: twin.failures.get(build.id) ?? null,
        isSavable: scenario !== undefined,
        question: questionOf(store, build),
      };
      return context.json(controls);
    })
    .post("/:id/orders", async (context) => {
      const order = await parseBody(orderSchema, context, "order");
      await sendOrder(store, twin, buildOf(store, context), order);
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
      // A build that ends meanwhile takes stock itself.
      await own(buildOf(store, context))
        ?.call.takeStock()
        .catch(() => {});
      const build = buildOf(store, context);
      const scenario = scenarioOf(store, build);
      if (!scenario) throw new HTTPException(404, { message: "Only a simulated build has a scenario." });
      const stem = `${build.job.name.replaceAll(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60)}-${build.id}`;
      const { name, type, bytes } = await savedScenario(scenario, stem.replace(/^-+/, ""));
      return context.body(bytes, 200, {
        "Content-Type": type,
        "Content-Disposition": `attachment; filename*=UTF-8''${encodeURIComponent(name)}`,
      });
    });
}

/** Calls one of the printer's OPC UA methods, on a connection that lasts as long as the call. */
export async function sendOrder(store: Store, twin: Twin, build: StoredBuild, order: Order): Promise<void> {
  if (!isControllable(build))
    throw new HTTPException(409, { message: "This build has no printer connected to it." });
  // The monitor has left its certificate and its trust list in the store. The viewer's own printer has no users.
  const login = twin.current?.id === build.id ? undefined : loginFromEnvironment();
  const printer = await PrinterClient.connect(build.source, { store: store.folder, login });
  try {
    await printer.order(order);
  } finally {
    await printer.close();
  }
}

function scenarioOf(store: Store, { id }: StoredBuild): Scenario<FaultSpec> | undefined {
  return store.extra(id).scenario as Scenario<FaultSpec> | undefined;
}

function questionOf(store: Store, build: StoredBuild): PrinterControls["question"] {
  if (stateOf(build) !== "paused") return null;
  const at = { layer: build.lastLayer };
  const last =
    store.result(build.id, { ...at, phase: "exposure" }) ??
    store.result(build.id, { ...at, phase: "recoat" });
  // An operator's own pause, or a monitor that only observes, leaves the printer with another reason.
  if (!last?.confirm || !build.printer.reason.startsWith(last.reason)) return null;
  const { layer, phase, attempt, action, reason, suggestion } = last;
  return { layer, phase, attempt, action, reason, suggestion };
}
