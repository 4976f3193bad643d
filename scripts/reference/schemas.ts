import { drillJsonSchema } from "@bedtwin/drills";
import { configJsonSchema, nodeMapJsonSchema } from "@bedtwin/monitor";
import { scenarioJsonSchema } from "@bedtwin/scene";
import { faultSchema, recipeJsonSchema } from "@bedtwin/synth-data";
import { campaignJsonSchema } from "@bedtwin/validation";
import type { JsonSchema } from "./json-schema.ts";

/** The formats of the files that users write, by their names in the folder `schema`. */
export function jsonSchemas(): Record<string, JsonSchema> {
  return {
    scenario: scenarioJsonSchema(faultSchema),
    recipe: recipeJsonSchema(),
    campaign: campaignJsonSchema(),
    drill: drillJsonSchema(),
    config: configJsonSchema(),
    "node-map": nodeMapJsonSchema(),
  };
}
