// All that decides a campaign's result, so that no folder is resumed after any of it has changed.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { loadJudge } from "@bedtwin/monitor";
import { digestOf } from "@bedtwin/runtime";
import type { Campaign } from "./definition/read.ts";
import type { CampaignSetup } from "./tasks.ts";
import { isOwnMonitor, type MonitorChoice } from "../monitors/choice.ts";

/** A script of these kinds may import its neighbours. */
const SCRIPT = /\.(py|[cm]?[jt]s|sh|rb|jl|r|m)$/i;

export async function identityOf({ campaign, monitors, timeoutS }: CampaignSetup): Promise<object> {
  return {
    campaign: digestOf(JSON.stringify({ ...campaign, seed: 0 }, withFileDigests)),
    seed: campaign.seed,
    monitors: await Promise.all(monitors.map(monitorIdentity)),
    timeoutS,
  };
}

/** Two campaigns with one digest have the same builds, whatever their names and criteria. */
export function buildsDigest({ seed, sweeps }: Campaign): string {
  return digestOf(JSON.stringify({ seed, sweeps }, withFileDigests)).slice(0, 16);
}

async function monitorIdentity(choice: MonitorChoice): Promise<object> {
  if (!isOwnMonitor(choice))
    return { command: digestOf([choice.monitor, ...filesOf(choice.monitor!).map(fileDigest)].join()) };
  const { model, policy } = await loadJudge(choice);
  return {
    model: model.sha256 ?? model.name,
    annotation: model.annotation,
    policy: digestOf(JSON.stringify(policy)),
  };
}

/** The files that a command names, and the scripts beside them. What it writes to with `>` is no part of it. */
function filesOf(command: string): string[] {
  const words = command.replaceAll(/>\s*\S+/g, "").match(/"[^"]*"|'[^']*'|[^\s"'=]+/g) ?? [];
  return words
    .map((word) => word.replace(/^["'](.*)["']$/, "$1"))
    .filter((path) => existsSync(path) && statSync(path).isFile())
    .flatMap((path) => {
      if (!SCRIPT.test(path)) return path;
      const neighbours = filesIn(dirname(path)).filter((name) => extname(name) === extname(path));
      return [path, ...neighbours.map((name) => join(dirname(path), name))];
    });
}

/** Parts count by their content, not by where they lie. */
function withFileDigests(field: string, value: string): unknown {
  if (field === "file") return fileDigest(value);
  return field === "references" ? filesIn(value).map((name) => [name, fileDigest(join(value, name))]) : value;
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? entry.name : []));
}

function fileDigest(file: string): string {
  return digestOf(readFileSync(file));
}
