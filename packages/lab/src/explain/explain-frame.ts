import { basename, dirname, join, parse, resolve } from "node:path";
import {
  Analyser,
  BedView,
  cornersOf,
  DEFAULT_MODEL,
  type FrameResult,
  ignoreChamber,
  type InspectOptions,
  loadSegmenter,
  phaseIn,
  readCalibration,
} from "@bedtwin/monitor";
import {
  checkOutputs,
  type GreyImage,
  type Phase,
  readGreyImage,
  type Spans,
  uniteSpans,
  writeOutput,
} from "@bedtwin/scene";
import { architectureOf } from "../train/weights.ts";
import { countChannels, featureSheets } from "./feature-maps.ts";
import { gradCam, loadNetwork } from "./grad-cam.ts";
import { type Target, targetsOf } from "./looks.ts";
import { drawFeatureSheet, drawHeatMap } from "./pictures.ts";

export interface ExplainOptions extends Pick<
  InspectOptions,
  "bedMm" | "recoatAxis" | "corners" | "calibration"
> {
  /** By default the one that the file's name or its folder's tells, or else the one that the model is for. */
  phase?: Phase;
  /** A built-in network, or a file that `train` made. */
  model?: string;
  /** By default, each that the model finds. */
  kind?: Target;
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
  heatMaps: { file: string; kind: Target; found: boolean; score: number; featureMap: string }[];
  /** They show the place of the first heat map's highest score. */
  sheets: { file: string; featureMap: string; channels: number; inactive: number; slight: number }[];
  notes: string[];
}

/** Writes a Grad-CAM heat map for each thing that a network finds in a frame, and sheets of its feature maps. */
export async function explainFrame(file: string, options: ExplainOptions = {}): Promise<Explanation> {
  const {
    model: name = DEFAULT_MODEL,
    recoatAxis = "x",
    featureMap,
    out = "bedtwin-explain",
    force = false,
  } = options;
  const model = await loadNetwork(name);
  const { patches } = architectureOf(model);
  const told = options.phase ?? phaseIn(basename(file)) ?? phaseIn(basename(dirname(resolve(file))));
  const phase = told ?? (patches ? "recoat" : "exposure");
  const { bed, result } = await judge(file, { ...options, model: name, phase });
  const found = foundIn(result);
  const notes = [
    ...(told ? [] : [`The frame is taken to be after ${phase}. If it is not, give --phase.`]),
    ...(patches && phase === "exposure" ? [`${model.name} judges only frames after recoat.`] : []),
    ...(result.grounds ?? []).flatMap(({ source, summary }) =>
      source === "model"
        ? []
        : `${summary}. That comes from a rule and not from the network, so it has no heat map.`,
    ),
  ];

  const asked = options.kind ? [options.kind] : [...found.keys()];
  const candidates =
    asked.length > 0
      ? asked
      : targetsOf(model).filter((kind, _, all) => kind !== "metal" || all.length === 1);
  const maps = [];
  for (const target of candidates) {
    const question = { bed, phase, recoatDirection: recoatAxis, target, where: found.get(target) };
    maps.push({ question, ...(await gradCam(model, question, featureMap)) });
  }
  const shown = asked.length > 0 ? maps : maps.sort((a, b) => b.score - a.score).slice(0, 1);

  const pictures = new Map<string, Uint8Array>();
  const place = (suffix: string, png: Uint8Array): string => {
    const path = join(out, `${parse(file).name}.${parse(name).name}.${suffix}.png`);
    pictures.set(path, png);
    return path;
  };
  const subject = `${basename(name)} on ${basename(file)}, after ${phase}`;
  const explanation: Explanation = { model: name, phase, heatMaps: [], sheets: [], notes };
  for (const map of shown) {
    const {
      question: { target: kind },
      score,
    } = map;
    const caption = [
      `Grad-CAM for ${kind}: ${subject}`,
      found.has(kind)
        ? `Found, with scores up to ${score.toFixed(2)}. The heat shows what speaks for that in the feature map ${map.featureMap}.`
        : `Not found: the highest score is ${score.toFixed(2)}. The heat shows only what comes nearest, in the feature map ${map.featureMap}.`,
    ];
    const png = await drawHeatMap(bed, map, patches === "multiscale", caption);
    explanation.heatMaps.push({
      file: place(kind, png),
      kind,
      found: found.has(kind),
      score,
      featureMap: map.featureMap,
    });
  }
  const [{ question, focus }] = shown;
  for (const sheet of await featureSheets(model, question, focus, featureMap ? [featureMap] : undefined)) {
    const { channels, inactive, slight } = countChannels(sheet);
    const png = await drawFeatureSheet(sheet, [
      `Feature map ${sheet.featureMap}: ${subject}`,
      `Its ${channels} channels round the highest score for ${question.target}, each from black (inactive) to white (its own strongest).`,
    ]);
    explanation.sheets.push({
      file: place(sheet.featureMap, png),
      featureMap: sheet.featureMap,
      channels,
      inactive,
      slight,
    });
  }
  checkOutputs([...pictures.keys()], force);
  for (const [path, png] of pictures) await writeOutput(path, png, force);
  return explanation;
}

/** As `inspect` judges a frame by itself. */
async function judge(
  file: string,
  options: ExplainOptions & { phase: Phase },
): Promise<{ bed: GreyImage; result: FrameResult }> {
  const image = await readGreyImage(file);
  const calibration =
    options.calibration === undefined ? undefined : await readCalibration(options.calibration);
  const corners = calibration?.corners ?? (options.corners && cornersOf(options.corners));
  const view = new BedView(
    image,
    options.bedMm ?? calibration?.bedMm?.[0] ?? 250,
    corners,
    undefined,
    calibration,
  );
  const segmenter = await loadSegmenter(options.model);
  const analyser = new Analyser(corners ? segmenter : ignoreChamber(segmenter), {
    grid: view.grid,
    recoatDirection: options.recoatAxis ?? "x",
  });
  const bed = view.bedOf(image);
  return { bed, result: await analyser.analyse({ layer: 1, phase: options.phase, attempt: 1 }, bed) };
}

/** Where the network found each kind, the defects first. */
function foundIn({ defects, grounds = [], observed }: FrameResult): Map<Target, Spans> {
  const found = new Map<Target, Spans>();
  grounds.forEach(({ scoredAs }, at) => {
    if (scoredAs)
      found.set(scoredAs, uniteSpans([defects[at].spans, found.get(scoredAs) ?? new Uint16Array()]));
  });
  return observed.length > 0 ? found.set("metal", observed) : found;
}
