import type { Store, StoredBuild } from "@bedtwin/monitor";
import { PHASES } from "@bedtwin/scene";
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import type { BuildList } from "./api.ts";
import { BuildIndex } from "./build-index.ts";
import { buildOf, count, parse } from "./build-request.ts";
import { layerView } from "./layer-view.ts";
import { photoOf } from "./photo.ts";
import { peersOf } from "./monitors.ts";
import { progressOf, summaryOf } from "./progress.ts";
import { Redrawer } from "./redraw/redrawer.ts";
import { wholeSlabs } from "./solids/slabs.ts";
import { trendColumns } from "./trend.ts";
import { gradeTruth, type StoredSimulation } from "./truth.ts";
import { type FindingContext, findingContextOf } from "./why/finding-context.ts";
import { HeatMapWorker } from "./why/heat-map-worker.ts";
import { explainFinding } from "./why/explain-finding.ts";

const INDEXED_BUILDS = 8;

const positive = count.pipe(z.int().min(1));
const size = positive.pipe(z.int().max(1_000_000)).default(1);
const above = count.default(0);
const stacking = {
  mode: z.enum(["difference", "observed", "reference"]).default("difference"),
  part: positive.optional(),
  size,
};
const exactFrame = { phase: z.enum(PHASES), attempt: positive };
const picture = { lamp: positive.default(1), raw: z.stringbool().default(false) };

export interface Hooks {
  /** Called whenever a page asks for the list of builds. Returns the name of one that is yet to appear in it. */
  starting?: () => string | null;
}

/** `closed` ends the work that outlasts a request. */
export function routes(store: Store, { starting }: Hooks, closed: AbortSignal): Hono {
  const indexes = new Map<number, BuildIndex>();
  const redrawer = new Redrawer(closed);
  const heatMaps = new HeatMapWorker(redrawer, closed);

  // The build's state is read before its results, so that an ended build is never short of its last layers.
  const open = (context: Context): { build: StoredBuild; index: BuildIndex } => {
    const build = buildOf(store, context);
    const { id } = build;
    const index = indexes.get(id) ?? new BuildIndex(store, build);
    indexes.delete(id);
    indexes.set(id, index);
    if (indexes.size > INDEXED_BUILDS) indexes.delete(indexes.keys().next().value!);
    index.catchUp(build);
    return { build, index };
  };

  const simulated = ({ simulation }: BuildIndex): StoredSimulation => {
    if (simulation) return simulation;
    throw new HTTPException(404, { message: "This build was not simulated." });
  };

  const askedCase = (context: Context): FindingContext => {
    const { finding, ...frame } = query(context, { ...exactFrame, finding: count });
    const { index } = open(context);
    return findingContextOf(index, { ...frame, layer: layerOf(context, index) }, finding);
  };

  return new Hono()
    .get("/builds", (context) => {
      const asked = query(context, { limit: count.optional(), from: count.optional() });
      const list: BuildList = {
        starting: starting?.() ?? null,
        builds: store.builds(asked).map((build) => summaryOf(store, build)),
      };
      return context.json(list);
    })
    .get("/builds/:id", (context) => {
      const { after } = query(context, { after: count.default(0) });
      const { build, index } = open(context);
      return context.json(progressOf(build, index, after));
    })
    .get("/builds/:id/peers", (context) => context.json(peersOf(store, buildOf(store, context))))
    .get("/builds/:id/slabs", (context) => {
      const asked = query(context, { ...stacking, above });
      return context.json(wholeSlabs(open(context).index, asked, asked.above));
    })
    .get("/builds/:id/trend", (context) => {
      const asked = query(context, { part: positive, size, above });
      return context.json(trendColumns(open(context).index, asked.part, asked.size, asked.above));
    })
    .get("/builds/:id/truth", async (context) => {
      const { index } = open(context);
      return context.json(await gradeTruth(index, simulated(index)));
    })
    .get("/builds/:id/layers/:layer", async (context) => {
      const frame = { phase: z.enum(PHASES).optional(), attempt: positive.optional() };
      const asked = query(context, {
        ...frame,
        ...picture,
        detailed: z.stringbool().default(false),
        ...stacking,
      });
      const { index } = open(context);
      return context.json(await layerView(index, layerOf(context, index), asked));
    })
    .get("/builds/:id/layers/:layer/redrawn", async (context) => {
      const { lamp, raw, ...frame } = query(context, { ...exactFrame, ...picture });
      const { index } = open(context);
      const { scenario } = simulated(index);
      const moment = { ...frame, layer: layerOf(context, index) };
      const drawn = await redrawer.redraw(index, scenario, moment, lamp, context.req.raw.signal);
      return context.json(await photoOf(index, drawn, { raw, detailed: true }));
    })
    .get("/builds/:id/layers/:layer/why", (context) => context.json(explainFinding(askedCase(context))))
    .get("/builds/:id/layers/:layer/heat", async (context) => {
      const { lamp } = query(context, picture);
      return context.json(await heatMaps.heat(askedCase(context), lamp, context.req.raw.signal));
    });
}

function layerOf(context: Context, { lastLayer }: BuildIndex): number {
  const layer = parse(count, context.req.param("layer"), "layer");
  if (layer >= 1 && layer <= lastLayer) return layer;
  throw new HTTPException(404, { message: `This build has no layer ${layer}.` });
}

function query<Shape extends z.ZodRawShape>(context: Context, shape: Shape): z.output<z.ZodObject<Shape>> {
  return parse(z.object(shape), context.req.query(), "query");
}
