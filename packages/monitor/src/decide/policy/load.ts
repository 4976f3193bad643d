import { existsSync } from "node:fs";
import { parse } from "node:path";
import { parseLeniently, InputError, readDocument } from "@bedtwin/scene";
import { type Policy, policySchema } from "./policy.ts";
import { PRESET_NAMES } from "./presets.ts";

/** A preset by its name, or a YAML or JSON file. A file that gives no name lends its own. */
export async function loadPolicy(nameOrFile = "default"): Promise<Policy> {
  const preset = PRESET_NAMES.find((name) => name === nameOrFile.toLowerCase());
  if (preset) return policySchema.parse({ preset });
  if (!existsSync(nameOrFile)) {
    const next = `Name a YAML or JSON file, or one of ${PRESET_NAMES.join(", ")}`;
    throw new InputError(
      "no-such-policy",
      `The policy ${nameOrFile} is neither a file nor a preset. ${next}.`,
    );
  }
  return readDocument(nameOrFile, (data) => {
    const policy = parseLeniently(policySchema, data);
    const isNamed = PRESET_NAMES.every((name) => name !== policy.name);
    return isNamed ? policy : { ...policy, name: parse(nameOrFile).name };
  });
}
