import { PRESET_NAMES, type Store, withStoreModel } from "@bedtwin/monitor";
import { ALLOYS, BUILT_IN_SCENARIOS, InputError, MACHINES } from "@bedtwin/scene";
import { Hono } from "hono";
import { z } from "zod";
import { buildOf, parse, parseBody } from "../build-request.ts";
import type { Catalogue, Drop } from "./api.ts";
import { sendOrder, speedSchema } from "./control-routes.ts";
import { filesOf } from "./drafts.ts";
import { faultForms } from "./fault-forms.ts";
import { savedScenarioOf } from "./saved-scenario.ts";
import type { TwinOptions } from "./twin-child.ts";
import type { Twin, TwinBuild } from "./twin.ts";
import { MAX_UPLOAD_MB, Uploads } from "./uploads.ts";

const draft = z.looseObject({});
const keys = z.array(z.string()).max(1000).default([]);
const openSchema = z.strictObject({ source: z.union([z.string(), draft]), companions: keys });
const part: z.ZodType = z.looseObject({ id: z.int(), file: z.string().optional() });
const dropSchema = z.strictObject({
  dropped: keys,
  earlier: keys,
  lost: keys,
  parts: z.array(part).max(1000).default([]),
  waiting: z.string().optional(),
}) as z.ZodType<Drop>;
const startSchema = z.strictObject({
  draft: z.looseObject({ policy: z.string().optional() }),
  /** Overrides the draft's. */
  policy: z.string().optional(),
  /** Its place in the catalogue. A request can never name a command. */
  monitor: z.int().min(0).default(0),
  layersPerSecond: speedSchema.default(4),
  observeOnly: z.boolean().default(false),
  /** The running build that is to be aborted to make room. */
  replacing: z.int().optional(),
});

const OWN_MONITOR = "bedtwin";

/** For builds that are started from the page. The policy is offered before the presets. */
export interface BuildSettings extends Omit<TwinOptions, "monitor" | "observeOnly" | "layersPerSecond"> {
  /** Offered before bedtwin's own. */
  monitors?: string[];
}

/** Making up a job and starting it. */
export function newBuildRoutes(
  store: Store,
  twin: Twin,
  { monitors: given = [], timeoutS, printerPort, ...judging }: BuildSettings,
): Hono {
  const monitors = [...new Set([...given, OWN_MONITOR])];
  const policies = [...new Set([judging.policy ?? PRESET_NAMES[0], ...PRESET_NAMES])];
  const { folder } = store;
  const uploads = new Uploads(folder);
  const plainly = (error: Error): never => {
    error.message = uploads.withoutFolders(error.message);
    throw error;
  };

  return new Hono()
    .get("/", async (context) => {
      const names = given.length > 0 ? await monitorNames(monitors) : monitors;
      const id = twin.running?.id;
      const catalogue: Catalogue = {
        scenarios: [...BUILT_IN_SCENARIOS],
        machines: Object.keys(MACHINES),
        materials: Object.keys(ALLOYS),
        policies,
        monitors: names,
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
      return context.json(await twin.planner.open(folder, source, companions).catch(plainly));
    })
    .post("/drop", async (context) => {
      const drop = await parseBody(dropSchema, context, "drop");
      return context.json(await twin.planner.drop(folder, drop).catch(plainly));
    })
    .post("/lost", async (context) => {
      const files = await parseBody(keys, context, "files");
      return context.json(files.filter((key) => !uploads.has(key)));
    })
    .post("/again/:id", async (context) => {
      const { name, bytes } = await savedScenarioOf(store, buildOf(store, context));
      return context.json(await twin.planner.open(folder, await uploads.add(name, bytes), []).catch(plainly));
    })
    .post("/preview", async (context) => {
      const given = await parseBody(draft, context, "scenario");
      return context.json(await twin.planner.preview(folder, given).catch(plainly));
    })
    .post("/start", async (context) => {
      const job = await parseBody(startSchema, context, "job");
      const { policy: drafted, ...rest } = job.draft;
      const { policy: named = drafted ?? policies[0], layersPerSecond, observeOnly } = job;
      const monitor = monitors.at(job.monitor);
      if (!monitor)
        throw new InputError("no-such-monitor", "Choose one of the monitors that were given at start-up.");
      const isUpload = uploads.has(named);
      if (!isUpload && !policies.includes(named))
        throw new InputError("no-such-policy", `Choose a policy from ${policies.join(", ")}.`);
      const policy = isUpload ? uploads.locate(named) : named;
      const scenario = await twin.planner.check(folder, rest).catch(plainly);
      await uploads.keep(filesOf(scenario.parts));
      // The running build is given up only once the new one has begun, since that may yet be refused.
      const replaced = job.replacing === undefined ? undefined : twin.find(job.replacing);
      const id = await new Promise<number>((resolve, reject) => {
        const options = {
          ...(monitor === OWN_MONITOR ? { ...withStoreModel(judging, folder), policy } : { monitor }),
          timeoutS,
          printerPort,
          observeOnly,
          layersPerSecond: layersPerSecond ?? Infinity,
        };
        twin
          .build(scenario, { ...options, onStart: ({ buildId }) => resolve(buildId) }, replaced)
          .catch(reject);
      }).catch(plainly);
      if (replaced) await abort(store, twin, replaced);
      return context.json({ id });
    });
}

async function abort(store: Store, twin: Twin, { id, call, ended }: TwinBuild): Promise<void> {
  // A printer that takes no order has either just finished or failed.
  const order = sendOrder(store, twin, store.build(id!)!, { order: { action: "abort" } }).catch(() =>
    call.interrupt(),
  );
  await Promise.allSettled([order, ended]);
}

async function monitorNames(monitors: readonly string[]): Promise<string[]> {
  const { monitorName } = await import("@bedtwin/validation");
  return monitors.map((monitor) => monitorName({ monitor }));
}
