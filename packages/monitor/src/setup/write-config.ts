import { existsSync } from "node:fs";
import { dirname, extname, relative, resolve } from "node:path";
import { readDocument, writeOutput } from "@bedtwin/scene";
import { Document, visit } from "yaml";
import { configFieldNames, type SettingFlags } from "../pipeline/config.ts";

const PATH_FIELDS = ["references", "plan", "calibration", "nodeMap", "model", "policy"];

/** Writes one config, as YAML or JSON, that says what these flags and their own config say together. */
export async function writeConfig(
  file: string,
  { config, reference, layout, ...flags }: SettingFlags,
  force: boolean,
): Promise<void> {
  const read = (path: string): Promise<object> => readDocument(path, (data) => Object(data));
  const folder = dirname(resolve(file));
  const given = {
    ...flags,
    references: reference,
    layout: typeof layout === "string" ? await read(layout) : layout,
  };
  const names = configFieldNames();
  const stated = Object.entries(given).filter(([name, value]) => value !== undefined && names.includes(name));
  const fields: Record<string, unknown> = {
    ...(config !== undefined && rebased(await read(config), dirname(config), folder)),
    ...(reference && { plan: undefined }),
    ...(flags.corners && { calibration: undefined }),
    ...rebased(Object.fromEntries(stated), ".", folder),
  };
  if (flags.ignore?.length === 0) delete fields.ignore;
  await writeOutput(
    file,
    [extname(file).toLowerCase() === ".json" ? `${JSON.stringify(fields, null, 2)}\n` : yamlOf(fields)],
    force,
  );
}

/** A config's paths start from its own folder. The name of a built-in model or policy is no path. */
function rebased(fields: object, from: string, to: string): object {
  const entries = Object.entries(fields).map(([name, value]) => {
    const isPath =
      PATH_FIELDS.includes(name) && typeof value === "string" && existsSync(resolve(from, value));
    return [name, isPath ? relative(to, resolve(from, value)) || "." : value];
  });
  return Object.fromEntries(entries);
}

function yamlOf(fields: object): string {
  const document = new Document(fields);
  document.commentBefore =
    " Written by bedtwin setup. Give it to any command that reads frames, with --config.";
  visit(document, {
    Seq(_, list) {
      list.flow = list.toJSON().every((item: unknown) => typeof item === "number");
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
