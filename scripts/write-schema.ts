// Writes the scenario format as JSON Schema, for editors. Run it after changing a scenario, fault or machine field.
import { writeFile } from "node:fs/promises";
import { scenarioJsonSchema } from "@bedtwin/scene";
import { faultSchema } from "@bedtwin/synth-data";

const text = JSON.stringify(scenarioJsonSchema(faultSchema), null, 2);
await writeFile(new URL("../schema/scenario.schema.json", import.meta.url), `${text}\n`);
