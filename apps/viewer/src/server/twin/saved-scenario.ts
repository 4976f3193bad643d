import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { loadPolicy, PRESET_NAMES, type Store, type StoredBuild } from "@bedtwin/monitor";
import { BedtwinError, type Scenario, scenarioYaml } from "@bedtwin/scene";
import type { FaultSpec } from "@bedtwin/synth-data";
import { strToU8, zipSync } from "fflate";
import { HTTPException } from "hono/http-exception";
import { stringify } from "yaml";

const POLICY_FILE = "policy.yaml";

/** The one release that did not write its version into the scenarios that it stored. */
const UNRECORDED_VERSION = "0.1.0";

export interface Download {
  name: string;
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** Undefined for a build that was not simulated. */
export function storedScenarioOf(store: Store, { id }: StoredBuild): Scenario<FaultSpec> | undefined {
  return store.extra(id).scenario as Scenario<FaultSpec> | undefined;
}

/** A build's scenario and policy, as a YAML file or, if it names other files, as a zip that holds them too. */
export async function savedScenarioOf(store: Store, build: StoredBuild): Promise<Download> {
  const scenario = storedScenarioOf(store, build);
  if (!scenario) throw new HTTPException(404, { message: "Only a simulated build has a scenario." });
  const words = build.job.name.match(/[\p{L}\p{N}]+/gu) ?? [];
  const stem = `${[...words.join("-")].slice(0, 60).join("")}-${build.id}`.replace(/^-/, "");
  const { parts, files } = await withPartFiles(scenario.parts);
  const policy = build.policy ? ((await presetOf(build.policy)) ?? POLICY_FILE) : undefined;
  if (policy === POLICY_FILE) files[POLICY_FILE] = strToU8(stringify(build.policy));

  const isZip = Object.keys(files).length > 0;
  const name = `${stem}.${isZip ? "zip" : "yaml"}`;
  const comment = `This build, with every fault and action. To build it again: bedtwin run ${name}`;
  const bytes = strToU8(
    scenarioYaml({ version: UNRECORDED_VERSION, ...scenario, parts, policy }, comment),
  ) as Download["bytes"];
  if (!isZip) return { name, type: "application/yaml", bytes };
  // Packing a large mesh would hold up every page.
  const zip = zipSync({ [`${stem}.yaml`]: bytes, ...files }, { level: 0 }) as Download["bytes"];
  return { name, type: "application/zip", bytes: zip };
}

/** The parts with bare file names, and the content of those files. */
async function withPartFiles(
  given: Scenario<unknown>["parts"],
): Promise<{ parts: typeof given; files: Record<string, Uint8Array> }> {
  const names = new Map<string, string>();
  const parts = given.map((part) => {
    if (!("file" in part)) return part;
    const name = basename(part.file);
    const isTaken = [...names.values()].some((other) => other.toLowerCase() === name.toLowerCase());
    if (!names.has(part.file))
      names.set(part.file, isTaken || name.startsWith(".") ? `${part.id}-${name}` : name);
    return { ...part, file: names.get(part.file)! };
  });
  const files: Record<string, Uint8Array> = {};
  for (const [path, name] of names) {
    files[name] = await readFile(path).catch((cause) => {
      throw new BedtwinError("part-gone", `The build's part ${name} is no longer where it was.`, { cause });
    });
  }
  return { parts, files };
}

async function presetOf(policy: NonNullable<StoredBuild["policy"]>): Promise<string | undefined> {
  const name = PRESET_NAMES.find((preset) => preset === policy.name);
  return name && isDeepStrictEqual(policy, await loadPolicy(name)) ? name : undefined;
}
