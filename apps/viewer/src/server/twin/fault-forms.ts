import { faultSchema, type FaultSpec, isCameraFault, traitsOf } from "@bedtwin/synth-data";
import { z } from "zod";
import type { FaultField, FaultForm } from "./api.ts";

type Schema = z.core.JSONSchema.JSONSchema;

/** The page asks for a fault's layers in a way of its own. */
const NOT_ASKED = ["kind", "layer", "layers", "fromLayer"];

/** Read off the scenario's schema, so that a new kind of fault is on the page as soon as it exists. */
export function faultForms(): FaultForm[] {
  const kinds = z.toJSONSchema(faultSchema, { io: "input" }).oneOf!;
  return kinds.flatMap(({ properties }) => {
    const kind = (properties!.kind as Schema).const as FaultSpec["kind"];
    if (kind === "random") return [];
    const fields = Object.entries(properties as Record<string, Schema>);
    return {
      kind,
      isOfCamera: isCameraFault(kind),
      usualLayers: traitsOf(kind).usualLayers,
      fields: fields.filter(([name]) => !NOT_ASKED.includes(name)).map((field) => fieldOf(...field)),
    };
  });
}

function fieldOf(name: string, schema: Schema): FaultField {
  const { description, minimum: min, maximum: max } = schema;
  if (name === "part") return { name, type: "part", description };
  if (schema.enum) return { name, type: "choice", description, choices: schema.enum as string[] };
  if (schema.type === "array") return { name, type: "point", description };
  return { name, type: schema.type === "integer" ? "integer" : "number", description, min, max };
}
