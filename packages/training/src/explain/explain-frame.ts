import { basename, join, parse } from "node:path";
import { DEFAULT_MODEL } from "@bedtwin/monitor";
import { checkOutputs, type Phase, writeOutput } from "@bedtwin/scene";
import type { FolderFlags } from "../fit/sample.ts";
import { architectureOf } from "../train/weights.ts";
import { countChannelStates, featureSheets } from "./feature-maps.ts";
import { gradCam, loadNetwork } from "./grad-cam.ts";
import { judgeFrame } from "./judge-frame.ts";
import { type HeatMapTarget, targetsOf } from "./network-passes.ts";
import { drawFeatureSheet, drawHeatMap } from "./pictures.ts";

const MULTISCALE =
  "The network sees the three scales below as one picture, so a hot spot may answer to any of them.";

export interface ExplainOptions extends FolderFlags {
  /** A built-in network, or a file that `train` made. */
  model?: string;
  /** By default each that the network finds, or else the likeliest. */
  kind?: HeatMapTarget;
  /** For the heat maps and the sheet. */
  featureMap?: string;
  /** The folder for the pictures; `./bedtwin-explain` by default. */
  out?: string;
  force?: boolean;
}

export interface Explanation {
  model: string;
  phase: Phase;
  /** `found` is false for a kind that was explained although the monitor would not report it. */
  heatMaps: { file: string; kind: HeatMapTarget; found: boolean; score: number; featureMap: string }[];
  /** They show the place of the first heat map's highest score. */
  sheets: { file: string; featureMap: string; channels: number; inactive: number; slight: number }[];
  notes: string[];
}

/** Writes a Grad-CAM heat map for each thing that a network finds in a frame, and sheets of its feature maps. */
export async function explainFrame(file: string, options: ExplainOptions = {}): Promise<Explanation> {
  const { model: name = DEFAULT_MODEL, featureMap, out = "bedtwin-explain", force = false } = options;
  const model = await loadNetwork(name);
  const { patches } = architectureOf(model);
  const { bed, phase, recoatDirection, found, likeliest, notes } = await judgeFrame(file, name, options);
  if (patches && phase === "exposure") notes.push(`${model.name} judges only frames after recoat.`);
  const known = targetsOf(model);
  const kinds = options.kind ? [options.kind] : [...found.keys()];
  if (kinds.length === 0) kinds.push(known.includes(likeliest) ? likeliest : known[0]);

  const explanation: Explanation = { model: name, phase, heatMaps: [], sheets: [], notes };
  const subject = `${basename(name)} on ${basename(file)}, after ${phase}`;
  const pictures = new Map<string, Uint8Array>();
  for (const kind of kinds) {
    const keep = (what: string, png: Uint8Array): string => {
      const path = join(out, `${parse(file).name}.${parse(name).name}.${kind}.${what}.png`);
      pictures.set(path, png);
      return path;
    };
    const question = { bed, phase, recoatDirection, target: kind, where: found.get(kind) };
    const map = await gradCam(model, question, featureMap);
    const facts = { kind, found: found.has(kind), score: map.score, featureMap: map.featureMap };
    const caption = [`Grad-CAM for ${kind}: ${subject}`, heatSentence(facts)];
    if (patches === "multiscale") caption.push(MULTISCALE);
    const heat = await drawHeatMap(bed, map, patches === "multiscale", caption);
    explanation.heatMaps.push({ file: keep(`heat-${map.featureMap}`, heat), ...facts });
    if (kind !== kinds[0]) continue;
    for (const sheet of await featureSheets(model, question, map.focus, featureMap)) {
      const png = await drawFeatureSheet(sheet, [
        `Feature map ${sheet.featureMap}: ${subject}`,
        `Each channel round the box in the heat map for ${kind}, from black (inactive) to white (its own strongest).`,
      ]);
      const sheetFile = keep(`sheet-${sheet.featureMap}`, png);
      explanation.sheets.push({
        file: sheetFile,
        featureMap: sheet.featureMap,
        ...countChannelStates(sheet),
      });
    }
  }
  checkOutputs([...pictures.keys()], force);
  for (const [path, png] of pictures) await writeOutput(path, png, force);
  return explanation;
}

function heatSentence({ found, score, featureMap }: Omit<Explanation["heatMaps"][number], "file">): string {
  return found
    ? `Found, with scores up to ${score.toFixed(2)}. The heat shows what speaks for that in the feature map ${featureMap}.`
    : `Not found: its scores, up to ${score.toFixed(2)}, are too low, too few or off the powder. The heat shows what comes nearest in ${featureMap}.`;
}
