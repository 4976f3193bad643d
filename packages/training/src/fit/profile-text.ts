import { type Machine, machineSchema } from "@bedtwin/scene";
import { Document, isMap, isScalar, isSeq, visit, type YAMLMap } from "yaml";
import { z } from "zod";

interface Described {
  description?: string;
  properties?: Record<string, Described>;
}

const HEADER = ` A machine profile, fitted to real frames by \`bedtwin fit\`. Name it in a scenario as \`machine: FILE\`.
 Frames do not show the build height, which way the recoater and the gas travel, or the blade: correct those by hand.
 Fields that are not here keep their defaults.`;

/** A profile with only the fields of the look that differ from the defaults. YAML explains each field. */
export function profileText(machine: Machine, format: "yaml" | "json"): string {
  const defaults = machineSchema.parse({ ...machine, look: {} }).look;
  const { light, ...rest } = changes(machine.look, defaults) as Record<string, unknown>;
  // The light's map is long, so it goes last.
  const profile = { ...machine, look: { ...rest, light } };
  if (format === "json") {
    const text = JSON.stringify(profile, null, 2);
    return `${text.replaceAll(/\[\n[-\d\s.,e]+\]/g, (numbers) => numbers.replaceAll(/\s/g, ""))}\n`;
  }
  const document = new Document(profile);
  document.commentBefore = HEADER;
  visit(document, {
    Seq(_, list) {
      list.flow =
        list.items.every(isScalar) || list.items.every((item) => isSeq(item) && item.items.length === 2);
    },
  });
  explain(document.contents as YAMLMap, z.toJSONSchema(machineSchema, { io: "input" }) as Described);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

function changes(value: unknown, usual: unknown): unknown {
  if (JSON.stringify(value) === JSON.stringify(usual)) return undefined;
  if (typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value!)
      .map(([key, each]) => [key, changes(each, Object(usual)[key])])
      .filter(([, each]) => each !== undefined),
  );
}

function explain(fields: YAMLMap, { properties }: Described): void {
  for (const { key, value } of fields.items) {
    if (!isScalar(key)) continue;
    const field = properties?.[key.value as string] ?? {};
    if (isMap(value)) explain(value, field);
    else if (!field.description) continue;
    else if (isScalar(value)) value.comment = ` ${field.description}`;
    else key.commentBefore = ` ${field.description}`;
  }
}
