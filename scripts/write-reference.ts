// Writes the generated pages of docs/reference. Run it after changing any flag, field or OPC UA node.
import { writeFile } from "node:fs/promises";
import { startPrinter } from "@bedtwin/sim-printer";
import { NODE_REFERENCE, nodeReference } from "./opcua/node-reference.ts";
import { visit } from "./opcua/visit.ts";
import { referencePages } from "./reference/pages.ts";

for (const [name, text] of Object.entries(referencePages())) {
  await writeFile(new URL(`../docs/reference/${name}`, import.meta.url), text);
}

await using printer = await startPrinter("triangle");
const { session, close } = await visit(printer.address);
await writeFile(NODE_REFERENCE, await nodeReference(session));
await close();
