// Writes docs/opc-ua-nodes.md. Run it after changing any node.
import { writeFile } from "node:fs/promises";
import { startPrinter } from "@bedtwin/sim-printer";
import { NODE_REFERENCE, nodeReference } from "./opcua/node-reference.ts";
import { visit } from "./opcua/visit.ts";

await using printer = await startPrinter("triangle");
const { session, close } = await visit(printer.address);
await writeFile(NODE_REFERENCE, await nodeReference(session));
await close();
