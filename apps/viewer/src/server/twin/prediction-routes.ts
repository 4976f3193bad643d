import type { Store } from "@bedtwin/monitor";
import type { PartPrediction, Prediction, Risk, TruthEvent } from "@bedtwin/synth-data";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { buildOf, parseBody } from "../build-request.ts";
import type { StoredSimulation } from "../truth.ts";
import { storedScenarioOf } from "./saved-scenario.ts";
import type { Twin } from "./twin.ts";
import { Uploads } from "./uploads.ts";

/** What became of a part, on the scale of its predicted risk. */
export interface Observation {
  risk: Risk;
  /** The first layer at that risk; null at low risk. */
  layer: number | null;
  /** Whether a scripted fault lifted it, which no prediction foresees. */
  isScripted: boolean;
}

export interface ComparedPrediction extends Prediction {
  parts: (PartPrediction & { observed: Observation })[];
}

/** What a job is predicted to do, and how that compares with a simulated build of it. */
export function predictionRoutes(store: Store, twin: Twin): Hono {
  const plainly = (error: Error): never => {
    error.message = new Uploads(store.folder).withoutFolders(error.message);
    throw error;
  };
  return new Hono()
    .post("/twin/prediction", async (context) => {
      const draft = await parseBody(z.looseObject({}), context, "scenario");
      return context.json(await twin.predictor.predictDraft(store.folder, draft).catch(plainly));
    })
    .get("/builds/:id/prediction", async (context) => {
      const build = buildOf(store, context);
      const scenario = storedScenarioOf(store, build);
      if (!scenario) throw new HTTPException(404, { message: "Only a simulated build has a prediction." });
      const { truth = [] } = store.extra(build.id) as Partial<StoredSimulation>;
      const prediction = await twin.predictor.predict(scenario).catch(plainly);
      const parts = prediction.parts.map((part) => ({
        ...part,
        observed: observe(truth.filter((event) => event.part === part.id)),
      }));
      return context.json({ ...prediction, parts } satisfies ComparedPrediction);
    });
}

function observe(events: TruthEvent[]): Observation {
  const [hit, shown] = ["collision", "super-elevation"].map((kind) =>
    events.find((event) => event.kind === kind),
  );
  return {
    risk: hit ? "high" : shown ? "marginal" : "low",
    layer: (hit ?? shown)?.firstLayer ?? null,
    isScripted: events.some(({ kind, cause }) => kind === "warp" && cause === "scripted"),
  };
}
