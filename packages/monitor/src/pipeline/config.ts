import { existsSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { isLoopback } from "@bedtwin/protocol";
import {
  type BitLayout,
  bitLayoutSchema,
  parseLeniently,
  MAX_BED_MM,
  PHASES,
  readDocument,
} from "@bedtwin/scene";
import { z } from "zod";
import { policySchema } from "../decide/policy/policy.ts";
import { PRESET_NAMES } from "../decide/policy/presets.ts";
import { ANNOTATIONS } from "../measure/parts/annotation.ts";
import { parseCorners } from "../rectify/bed-view.ts";
import { readCalibration } from "../sources/calibration-file.ts";
import { asZodCheck } from "../zod-check.ts";
import { builtInModel, MODEL_NAMES } from "../segment/load.ts";
import { compilePattern } from "../sources/folder/name-pattern.ts";
import { readPlan } from "./read-plan.ts";
import { type NodeMap, readNodeMap } from "../sources/mapped/node-map.ts";
import { type FrameSettings, NUMBERINGS, originsOf } from "../sources/settings.ts";
import type { Retention } from "../store/records.ts";
import type { JudgeChoice } from "./load-judge.ts";
import type { WebhookOptions } from "../report/webhook.ts";

export interface MonitorConfig extends JudgeChoice, FrameSettings {
  /** For an OPC UA machine that is not a bedtwin printer. */
  nodeMap?: NodeMap;
  webhook?: WebhookOptions;
  /** Without one, nothing is ever deleted. */
  retention?: Retention;
}

/** A config as it is written, with paths in place of what their files hold. */
export type ConfigFields = Omit<MonitorConfig, "calibration" | "nodeMap" | "plan" | "webhook" | "origins"> & {
  calibration?: string;
  nodeMap?: string;
  plan?: string;
  webhook?: string | WebhookOptions;
};

/** Settings as a command's flags give them. Each overrides the `config` file's. */
export interface SettingFlags extends Omit<ConfigFields, "references" | "layout"> {
  config?: string;
  /** A folder of planned layers, or one file for all. */
  reference?: string;
  /** How references in colour pack their ids, or a YAML or JSON file that says so. */
  layout?: string | BitLayout;
}

/** The one object that every step takes its settings from. */
export async function readSettings({
  config,
  reference,
  layout,
  ...flags
}: SettingFlags): Promise<MonitorConfig> {
  const given = Object.entries({
    ...flags,
    references: reference,
    layout:
      typeof layout === "string"
        ? await readDocument(layout, (data) => parseLeniently(bitLayoutSchema, data))
        : layout,
  }).filter(([, value]) => value !== undefined);
  // Of two ways to say one thing, a flag replaces the config's other way too.
  const replaced = {
    ...(reference && { plan: undefined }),
    ...(flags.corners && { calibration: undefined }),
  };
  return readMonitorConfig(config, { ...replaced, ...Object.fromEntries(given) });
}

/** Reads a YAML or JSON config, if there is one, and the files that it names. Its paths start from its own folder. */
export async function readMonitorConfig(file?: string, overrides: ConfigFields = {}): Promise<MonitorConfig> {
  const written = file === undefined ? {} : await readFields(file);
  const { calibration, nodeMap, plan: planFile, webhook, ...rest } = { ...written, ...overrides };
  const origins = { ...originsOf(written, "config"), ...originsOf(overrides) };
  const config = {
    ...rest,
    ...(Object.keys(origins).length > 0 && { origins }),
    calibration: calibration === undefined ? undefined : await readCalibration(calibration),
    nodeMap: nodeMap === undefined ? undefined : await readNodeMap(nodeMap),
    webhook: typeof webhook === "string" ? { url: webhook } : webhook,
  };
  if (planFile === undefined) return config;
  return { ...config, plan: await readPlan(planFile, config) };
}

/** The config's rules as JSON Schema, for editors and the manual. */
export function configJsonSchema(): object {
  return z.toJSONSchema(schemaIn(".").meta({ title: "bedtwin config" }), { io: "input", target: "draft-7" });
}

/** Checks fields that come from no file. */
export function checkConfigFields(data: unknown): ConfigFields {
  return parseLeniently(schemaIn("."), data);
}

/** The names that a config may have. */
export function configFieldNames(): string[] {
  return Object.keys(schemaIn(".").shape);
}

function readFields(file: string): Promise<ConfigFields> {
  return readDocument(file, (data) => {
    const { policy, ...rest } = parseLeniently(schemaIn(dirname(file)), data);
    // A policy that is written out here is no longer the preset that it starts from.
    const isUnnamed = typeof policy === "object" && isPreset(policy.name);
    return { ...rest, policy: isUnnamed ? { ...policy, name: parse(file).name } : policy };
  });
}

function schemaIn(folder: string): z.ZodType<ConfigFields> & { shape: object } {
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
    url: url.describe("An http:// or https:// URL"),
    timeoutS: z
      .number()
      .positive()
      .max(600)
      .optional()
      .describe("How long to wait for an answer; 10 by default"),
    retries: z
      .int()
      .min(0)
      .max(10_000)
      .optional()
      .describe("How often to try again. By default there is no limit"),
  });
  const retention = z
    .strictObject({
      days: z.number().positive().max(36_500).optional().describe("Frames older than this are deleted"),
      gb: z
        .number()
        .positive()
        .optional()
        .describe("The oldest frames are deleted to keep them under this size"),
    })
    .refine(({ days, gb }) => days ?? gb, "needs days, gb or both");
  const polygon = z
    .array(z.number())
    .min(6)
    .max(4000)
    .refine(({ length }) => length % 2 === 0, "needs an x and a y for each point");
  return z
    .strictObject({
      phase: z.enum(PHASES).describe("After which step the frames were taken"),
      bedMm: z.number().min(1).max(MAX_BED_MM).describe("The bed's width"),
      bedDepthMm: z
        .number()
        .min(1)
        .max(MAX_BED_MM)
        .describe("Its depth within the corners, if it is not square"),
      recoatAxis: z
        .enum(["x", "y"])
        .describe("x if the recoater travels along the rows of the bed's picture, y if along its columns"),
      corners: z
        .array(z.number())
        .superRefine(asZodCheck(parseCorners))
        .describe(
          "x and y of the bed's corners in pixels, clockwise from the top left. By default the frame is the bed",
        ),
      calibration: path().describe(
        "A file from `bedtwin calibrate`, or a machine profile, in place of corners",
      ),
      bedShape: z.enum(["rectangle", "round"]).describe("A round bed is the ellipse within its corners"),
      ignore: z
        .array(polygon)
        .max(200)
        .describe("Zones in which nothing is judged, each as x and y of a polygon's points in pixels"),
      bits: z.int().min(8).max(16).describe("How many bits of a 16-bit file the camera uses"),
      layerUm: z.number().min(1).max(1000).describe("The layers' thickness. Without it no heights are shown"),
      layerCount: z.int().min(1).describe("A folder's build is completed at this layer"),
      pattern: z
        .string()
        .superRefine(asZodCheck(compilePattern))
        .describe(
          "The frames' names, such as {job}_L{layer}_{phase:pre|post}. By default they are worked out",
        ),
      numbering: z
        .enum(NUMBERINGS)
        .describe(
          "Whether numbers are layers, rise by two a layer, or belong to pairs of frames in this order",
        ),
      countsFrom: z.literal([0, 1]).describe("The number in the name of a build's first frame"),
      job: z.string().min(1).describe("Of a folder's jobs, the one to read"),
      references: path().describe("The planned layers, as images. By default the job's `references` folder"),
      layout: bitLayoutSchema.describe("Which bits of a reference in colour hold the part's id"),
      plan: path().describe("A scenario whose parts are sliced in place of references"),
      patienceS: z
        .number()
        .min(0)
        .max(3600)
        .describe("How long to wait for a missing or half-written file; 5 by default"),
      model: path(
        (text) => builtInModel(text) !== undefined,
        `, or give one of ${MODEL_NAMES.join(", ")}`,
      ).describe("A built-in model, or an ONNX file"),
      policy: z
        .union([path(isPreset, `, or give one of ${PRESET_NAMES.join(", ")}`), policySchema])
        .describe("A preset, a file, or the policy's own fields"),
      annotation: z.enum(ANNOTATIONS).describe("How metal is shared among the parts"),
      nodeMap: path().describe("For an OPC UA machine that is not a bedtwin printer"),
      webhook: z.union([url, webhook]).describe("Where alarms are posted"),
      retention: retention.describe("Which stored frames to delete. By default none is"),
    })
    .partial();
}

function exposesLogin(url: URL | null): boolean {
  return url?.protocol === "http:" && url.username + url.password !== "" && !isLoopback(url.hostname);
}

function isPreset(name: string): boolean {
  return PRESET_NAMES.some((preset) => preset === name.toLowerCase());
}
