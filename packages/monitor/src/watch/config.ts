import { existsSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { isLoopback } from "@bedtwin/protocol";
import { bitLayoutSchema, conform, MAX_BED_MM, PHASES, readDocument } from "@bedtwin/scene";
import { z } from "zod";
import { policySchema } from "../decide/policy/policy.ts";
import { PRESET_NAMES } from "../decide/policy/presets.ts";
import { ANNOTATIONS } from "../measure/parts/annotation.ts";
import { cornersOf } from "../rectify/bed-view.ts";
import { readCalibration } from "../rectify/calibration/calibration-file.ts";
import { refusedBy } from "../refused-by.ts";
import { builtInModel, MODEL_NAMES } from "../segment/load.ts";
import { compilePattern } from "../sources/folder/pattern.ts";
import { readPlan } from "../sources/folder/plan.ts";
import type { FolderSettings } from "../sources/folder/settings.ts";
import { type NodeMap, readNodeMap } from "../sources/mapped/node-map.ts";
import type { Retention } from "../store/records.ts";
import type { JudgeChoice } from "./judge.ts";
import type { WebhookOptions } from "./webhook.ts";

export interface MonitorConfig extends JudgeChoice, FolderSettings {
  /** For an OPC UA machine that is not a bedtwin printer. */
  nodeMap?: NodeMap;
  webhook?: WebhookOptions;
  /** Without one, nothing is ever deleted. */
  retention?: Retention;
}

/** A config as it is written, with paths in place of what their files hold. */
export type ConfigFields = Omit<MonitorConfig, "calibration" | "nodeMap" | "plan" | "webhook"> & {
  calibration?: string;
  nodeMap?: string;
  plan?: string;
  webhook?: string | WebhookOptions;
};

/** Reads a YAML or JSON config, if there is one, and the files that it names. Its paths start from its own folder. */
export async function readMonitorConfig(file?: string, overrides: ConfigFields = {}): Promise<MonitorConfig> {
  const written = file === undefined ? {} : await readFields(file);
  const { calibration, nodeMap, plan: planFile, webhook, ...rest } = { ...written, ...overrides };
  const config = {
    ...rest,
    calibration: calibration === undefined ? undefined : await readCalibration(calibration),
    nodeMap: nodeMap === undefined ? undefined : await readNodeMap(nodeMap),
    webhook: typeof webhook === "string" ? { url: webhook } : webhook,
  };
  if (planFile === undefined) return config;
  const plan = await readPlan(planFile, config);
  return { layerUm: plan.layerUm, layerCount: plan.layerCount, ...config, plan };
}

function readFields(file: string): Promise<ConfigFields> {
  return readDocument(file, (data) => {
    const { policy, ...rest } = conform(schemaIn(dirname(file)), data);
    // A policy that is written out here is no longer the preset that it starts from.
    const isUnnamed = typeof policy === "object" && isPreset(policy.name);
    return { ...rest, policy: isUnnamed ? { ...policy, name: parse(file).name } : policy };
  });
}

function schemaIn(folder: string): z.ZodType<ConfigFields> {
  const path = (isName: (text: string) => boolean = () => false, names = ""): z.ZodType<string> =>
    z
      .string()
      .min(1)
      .transform((text) => (isName(text) ? text : resolve(folder, text)))
      .superRefine((found, context) => {
        if (!isName(found) && !existsSync(found))
          context.addIssue(`${found} does not exist; check the path${names}`);
      });
  // The message must not repeat the URL, which may hold a secret.
  const url = z
    .string()
    .refine((text) => /^https?:$/.test(URL.parse(text)?.protocol ?? ""), "must be an http:// or https:// URL")
    .refine(
      (text) => !exposesLogin(URL.parse(text)),
      "holds a password, which http:// would send in the clear; use https://",
    );
  const webhook = z.strictObject({
    url,
    timeoutS: z.number().positive().max(600).optional(),
    retries: z.int().min(0).max(10_000).optional(),
  });
  const retention = z
    .strictObject({
      days: z.number().positive().max(36_500).optional(),
      gb: z.number().positive().optional(),
    })
    .refine(({ days, gb }) => days ?? gb, "needs days, gb or both");
  return z
    .strictObject({
      model: path((text) => builtInModel(text) !== undefined, `, or give one of ${MODEL_NAMES.join(", ")}`),
      policy: z.union([path(isPreset, `, or give one of ${PRESET_NAMES.join(", ")}`), policySchema]),
      annotation: z.enum(ANNOTATIONS),
      calibration: path(),
      nodeMap: path(),
      plan: path(),
      webhook: z.union([url, webhook]),
      retention,
      references: path(),
      layout: bitLayoutSchema,
      pattern: z.string().superRefine(refusedBy(compilePattern)),
      phase: z.enum(PHASES),
      corners: z.array(z.number()).superRefine(refusedBy(cornersOf)),
      bedMm: z.number().min(1).max(MAX_BED_MM),
      recoatAxis: z.enum(["x", "y"]),
      layerUm: z.number().min(1).max(1000),
      layerCount: z.int().min(1),
      patienceS: z.number().min(0).max(3600),
    })
    .partial();
}

function exposesLogin(url: URL | null): boolean {
  return url?.protocol === "http:" && url.username + url.password !== "" && !isLoopback(url.hostname);
}

function isPreset(name: string): boolean {
  return PRESET_NAMES.some((preset) => preset === name.toLowerCase());
}
