import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { parse, resolve } from "node:path";
import {
  parseLeniently,
  FieldError,
  findMachine,
  normaliseName,
  InputError,
  type Machine,
  type PartSpec,
  readDocument,
  suggest,
  sumBy,
} from "@bedtwin/scene";
import { loadScenario } from "@bedtwin/synth-data";
import { FAULT_MEASURES } from "../measures/faults.ts";
import { campaignSchema, type Criterion, MAX_CAMPAIGN_BUILDS, type Sweep } from "./schema.ts";
import { GEOMETRIES, type GeometryName } from "./shapes.ts";
import { isRange, type Swept } from "./swept-value.ts";

export const BUILT_IN_CAMPAIGNS = ["standard", "quick", "full"] as const;

const FINDING_MEASURES = [
  ...Object.keys(FAULT_MEASURES),
  "layerRecall",
  "warnedFiveAhead",
  "warningLayers",
  "a9095Mm",
];

/** A sweep whose files have been read. */
export interface LoadedSweep extends Omit<Sweep, "machine" | "geometry"> {
  machine: Machine[];
  geometry: (GeometryName | PartSpec[])[];
}

export interface Campaign {
  name: string;
  seed: number;
  sweeps: LoadedSweep[];
  pass: (Omit<Criterion, "sweeps"> & { sweeps?: string[] })[];
}

/** Reads a built-in campaign's name, a YAML or JSON file's path, or an object shaped like such a file. */
export async function loadCampaign(source: string | object = "standard"): Promise<Campaign> {
  if (typeof source === "object") return parseCampaign(source, ".", "campaign");
  const builtIn = BUILT_IN_CAMPAIGNS.find((name) => name === normaliseName(source));
  const path = builtIn ? createRequire(import.meta.url).resolve(`#campaigns/${builtIn}.yaml`) : source;
  if (!existsSync(path)) {
    const help = suggest(path, BUILT_IN_CAMPAIGNS);
    throw new InputError("no-such-campaign", `"${path}" is neither a file nor a built-in campaign; ${help}`);
  }
  const { dir, name } = parse(path);
  return readDocument(path, (data) => parseCampaign(data, dir, name));
}

async function parseCampaign(data: unknown, baseDir: string, defaultName: string): Promise<Campaign> {
  const { name = defaultName, seed, sweeps, pass } = parseLeniently(campaignSchema, data);
  const builds = sumBy(sweeps, (sweep) => sweep.builds);
  if (builds > MAX_CAMPAIGN_BUILDS) {
    throw new FieldError(
      ["sweeps"],
      `hold ${builds} builds, and the limit is ${MAX_CAMPAIGN_BUILDS}; split the campaign`,
    );
  }
  const names = sweeps.map((sweep) => sweep.name);
  const loaded: LoadedSweep[] = [];
  for (const [at, sweep] of sweeps.entries()) {
    if (names.slice(0, at).some((other) => normaliseName(other) === normaliseName(sweep.name)))
      throw new FieldError(["sweeps", at, "name"], "is used twice; give each sweep its own name");
    loaded.push(await loadSweep(sweep, baseDir, ["sweeps", at]));
  }
  const criteria = pass.map(({ sweeps: chosen, ...criterion }, at) => {
    const known = (typed: string): string => {
      const found = names.find((each) => normaliseName(each) === normaliseName(typed));
      if (found) return found;
      throw new FieldError(["pass", at, "sweeps"], `there is no sweep "${typed}"; ${suggest(typed, names)}`);
    };
    return chosen === undefined ? criterion : { ...criterion, sweeps: [chosen].flat().map(known) };
  });
  return { name, seed, sweeps: loaded, pass: withPrecision(criteria) };
}

/** Small boxes all over the bed find every fault, and raise no alarm, so finding is never judged without precision. */
function withPrecision(criteria: Campaign["pass"]): Campaign["pass"] {
  const judges = (names: string[]): boolean => criteria.some(({ measure }) => names.includes(measure));
  if (!judges(FINDING_MEASURES) || judges(["incidentPrecision"])) return criteria;
  return [...criteria, { measure: "incidentPrecision", min: 0.5, confident: false, leastTrials: 1 }];
}

async function loadSweep(sweep: Sweep, baseDir: string, field: PropertyKey[]): Promise<LoadedSweep> {
  for (const list of ["faults", "oneOf", "link"] as const) {
    for (const [at, fault] of sweep[list].entries()) {
      const last = latestStart(fault);
      if (last > sweep.layers)
        throw new FieldError(
          [...field, list, at],
          `starts in layer ${last}, and the builds have ${sweep.layers}; raise layers`,
        );
    }
  }
  const locate = (typed: string): string => resolve(baseDir, typed);
  const machines = [sweep.machine].flat().map((typed) => findMachine(typed, locate, [...field, "machine"]));
  const geometries = [sweep.geometry].flat().map(async (typed) => {
    const family = GEOMETRIES.find((name) => name === normaliseName(typed));
    const path = locate(typed.replaceAll("\\", "/"));
    if (family || existsSync(path)) return family ?? (await loadScenario(path)).parts;
    const problem = `"${typed}" is neither a file nor a family of shapes; ${suggest(typed, GEOMETRIES)}`;
    throw new FieldError([...field, "geometry"], problem);
  });
  const [machine, geometry] = await Promise.all([Promise.all(machines), Promise.all(geometries)]);
  return { ...sweep, machine, geometry };
}

function latestStart(fault: object): number {
  const { layer, fromLayer, layers } = fault as {
    layer?: Swept<number>;
    fromLayer?: Swept<number>;
    layers?: number[];
  };
  const start = layer ?? fromLayer ?? layers?.[0] ?? 0;
  return isRange(start) ? start.to : Math.max(...[start].flat());
}
