import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { BedtwinError, type Scenario, scenarioYaml } from "@bedtwin/scene";
import { strToU8, zipSync } from "fflate";

export interface Download {
  name: string;
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** A build's scenario as a YAML file or, if it has parts from files, as a zip that holds them too. */
export async function savedScenario(scenario: Scenario<unknown>, stem: string): Promise<Download> {
  const comment = `This build, with every fault and action. To build it again: bedtwin run ${stem}.yaml --observe-only`;
  const names = new Map<string, string>();
  const parts = scenario.parts.map((part) => {
    if (!("file" in part)) return part;
    const name = basename(part.file);
    if (!names.has(part.file))
      names.set(part.file, [...names.values()].includes(name) ? `${part.id}-${name}` : name);
    return { ...part, file: names.get(part.file)! };
  });
  const bytes = strToU8(scenarioYaml({ ...scenario, parts }, comment)) as Download["bytes"];
  if (names.size === 0) return { name: `${stem}.yaml`, type: "application/yaml", bytes };

  const files: Record<string, Uint8Array> = { [`${stem}.yaml`]: bytes };
  for (const [path, name] of names) {
    files[name] = await readFile(path).catch((cause) => {
      throw new BedtwinError("part-gone", `The build's part ${name} is no longer where it was.`, { cause });
    });
  }
  // Packing a large mesh would hold up every page.
  const zip = zipSync(files, { level: 0 }) as Download["bytes"];
  return { name: `${stem}.zip`, type: "application/zip", bytes: zip };
}
