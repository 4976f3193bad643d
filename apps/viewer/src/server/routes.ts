import type { Store, StoredBuild } from "@bedtwin/monitor";
import { PHASES } from "@bedtwin/scene";
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import type { BuildList, Progress } from "./api.ts";
import { BuildIndex } from "./build-index.ts";
import { buildOf, count, isControllable, parse, stateOf } from "./build-request.ts";
import { layerView } from "./layer-view.ts";
import { layersPerSlab, wholeSlabs } from "./solids/slabs.ts";

/** Few enough that other requests do not wait long behind one. */
const SLABS_PER_REPLY = 64;
const INDEXED_BUILDS = 8;

export interface Hooks {
  /** Called whenever a page asks for the list of builds. Returns the name of one that is yet to appear in it. */
  starting?: () => string | null;
}

export function routes(store: Store, { starting }: Hooks): Hono {
  const indexes = new Map<number, BuildIndex>();

  // The build's state is read before its results, so that an ended build is never short of its last layers.
  const open = (context: Context): { build: StoredBuild; index: BuildIndex } => {
    const build = buildOf(store, context);
    const { id } = build;
    const index = indexes.get(id) ?? new BuildIndex(store, id, build.job);
    indexes.delete(id);
    indexes.set(id, index);
    if (indexes.size > INDEXED_BUILDS) indexes.delete(indexes.keys().next().value!);
    index.job = build.job;
    index.catchUp();
    return { build, index };
  };

  return new Hono()
    .get("/builds", (context) => {
      const list: BuildList = {
        starting: starting?.() ?? null,
        builds: store.builds().map((build) => {
          return { id: build.id, name: build.job.name, startedAt: build.startedAt, state: stateOf(build) };
        }),
      };
      return context.json(list);
    })
    .get("/builds/:id", (context) => {
      const after = parse(count, context.req.query("after") ?? "0", "after");
      const { build, index } = open(context);
      const { id, job, printer, live } = build;
      const { lastLayer, lastExposedLayer, cursor } = index;
      const progress: Progress = {
        id,
        job,
        printer,
        live,
        state: stateOf(build),
        controllable: isControllable(build),
        lastLayer,
        lastExposedLayer,
        layersPerSlab: layersPerSlab(job),
        marks: index.marksAfter(after),
        cursor,
      };
      return context.json(progress);
    })
    .get("/builds/:id/slabs", (context) => {
      const above = parse(count, context.req.query("above") ?? "0", "above");
      return context.json(wholeSlabs(open(context).index, above, SLABS_PER_REPLY));
    })
    .get("/builds/:id/layers/:layer", async (context) => {
      const layer = parse(count, context.req.param("layer"), "layer");
      const phase = parse(z.enum(PHASES).optional(), context.req.query("phase"), "phase");
      const { index } = open(context);
      if (layer < 1 || layer > index.lastLayer)
        throw new HTTPException(404, { message: `This build has no layer ${layer}.` });
      return context.json(await layerView(index, layer, phase));
    });
}
