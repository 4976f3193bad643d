// Writes the formats of the files that users write as JSON Schema, for editors. Run it after changing any field.
import { writeFile } from "node:fs/promises";
import { jsonSchemas } from "./reference/schemas.ts";

for (const [name, schema] of Object.entries(jsonSchemas())) {
  await writeFile(
    new URL(`../schema/${name}.schema.json`, import.meta.url),
    `${JSON.stringify(schema, null, 2)}\n`,
  );
}
