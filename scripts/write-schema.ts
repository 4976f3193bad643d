// Writes the formats of the files that users write as JSON Schema, for editors. Run it after changing any field.
import { writeFile } from "node:fs/promises";
import { drillJsonSchema } from "@bedtwin/drills";
import { nodeMapJsonSchema } from "@bedtwin/monitor";
import { scenarioJsonSchema } from "@bedtwin/scene";
import { faultSchema, recipeJsonSchema } from "@bedtwin/synth-data";
import { campaignJsonSchema } from "@bedtwin/validation";

const schemas = {
  scenario: scenarioJsonSchema(faultSchema),
  recipe: recipeJsonSchema(),
  campaign: campaignJsonSchema(),
  drill: drillJsonSchema(),
  "node-map": nodeMapJsonSchema(),
};
for (const [name, schema] of Object.entries(schemas)) {
  await writeFile(
    new URL(`../schema/${name}.schema.json`, import.meta.url),
    `${JSON.stringify(schema, null, 2)}\n`,
  );
}
