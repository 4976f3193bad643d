import { PRESET_NAMES, type Store } from "@bedtwin/monitor";
import { BUILT_IN_SCENARIOS, InputError, MACHINES } from "@bedtwin/scene";
import { Hono } from "hono";
import { z } from "zod";
import { parse, parseBody } from "../build-request.ts";
import type { Catalogue } from "./api.ts";
import { sendOrder, speedSchema } from "./control-routes.ts";
import { faultForms } from "./fault-forms.ts";
import type { TwinOptions } from "./twin-child.ts";
import type { Twin } from "./twin.ts";
import { keyOf, MAX_UPLOAD_MB, type Uploads } from "./uploads.ts";

const draft = z.looseObject({});
const openSchema = z.strictObject({
  source: z.union([z.string(), draft]),
  companions: z.array(z.string()).max(1000).default([]),
});
const startSchema = z.strictObject({
  draft,
  layersPerSecond: speedSchema.default(4),
  policy: z.string().optional(),
  observeOnly: z.boolean().default(false),
  /** The running build that is to be aborted to make room. */
  replacing: z.int().optional(),
});

/** Making up a job and starting it. `judging` names the model, and a policy that is offered before the presets. */
export function newBuildRoutes(
  store: Store,
  twin: Twin,
  uploads: Uploads,
  judging: Pick<TwinOptions, "model" | "policy">,
): Hono {
  const policies = [...new Set([judging.policy ?? PRESET_NAMES[0], ...PRESET_NAMES])];
  // The page knows its files by their names, not by where the store keeps them.
  const plainly = (error: Error): never => {
    error.message = error.message.replaceAll(uploads.folder, "\0").replaceAll(/\0.[\da-f]{16}./g, "");
    throw error;
  };

  return new Hono()
    .get("/", (context) => {
      const id = twin.current?.id;
      const catalogue: Catalogue = {
        scenarios: [...BUILT_IN_SCENARIOS],
        machines: Object.keys(MACHINES),
        policies,
        faults: faultForms(),
        maxUploadMb: MAX_UPLOAD_MB,
        running: id === undefined ? null : { id, name: store.build(id)!.job.name },
      };
      return context.json(catalogue);
    })
    .post("/files", async (context) => {
      const name = parse(z.string().min(1), context.req.query("name"), "name");
      return context.json({ key: await uploads.add(name, new Uint8Array(await context.req.arrayBuffer())) });
    })
    .post("/open", async (context) => {
      const { source, companions } = await parseBody(openSchema, context, "scenario");
      return context.json(await twin.planner.open(uploads.folder, source, companions).catch(plainly));
    })
    .post("/preview", async (context) => {
      const given = await parseBody(draft, context, "scenario");
      return context.json(await twin.planner.preview(uploads.folder, given).catch(plainly));
    })
    .post("/start", async (context) => {
      const job = await parseBody(startSchema, context, "job");
      const { policy = policies[0], layersPerSecond, observeOnly, replacing } = job;
      if (!policies.includes(policy))
        throw new InputError("no-such-policy", `Choose a policy from ${policies.join(", ")}.`);
      const scenario = await twin.planner.read(uploads.folder, job.draft).catch(plainly);
      await uploads.keep(
        scenario.parts.flatMap((part) => ("file" in part ? keyOf(uploads.folder, part.file) : [])),
      );
      const running = twin.current;
      if (replacing !== undefined && running?.id === replacing) {
        await sendOrder(store, twin, store.build(replacing)!, { action: "abort" });
        await running.ended;
      }
      const id = await new Promise<number>((resolve, reject) => {
        const options = { ...judging, policy, observeOnly, layersPerSecond: layersPerSecond ?? Infinity };
        twin.build(scenario, { ...options, onStart: ({ buildId }) => resolve(buildId) }).catch(reject);
      }).catch(plainly);
      return context.json({ id });
    });
}
