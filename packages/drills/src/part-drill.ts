import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { parse, relative } from "node:path";
import { mapSpans, measureSpans, type Plan, planBuild, SUPPORT } from "@bedtwin/scene";
import { loadScenario } from "@bedtwin/synth-data";
import { parseDocument } from "yaml";
import { DEFAULT_LAYERS, MAX_TITLE_LENGTH } from "./drill-schema.ts";

const MAX_COPIES = 4;
const GAP_MM = 5;
const USUAL_LAYER_UM = 60;
/** How many stretches of the build are tried as the one to watch. */
const STRETCHES = 8;

/** The text of a drill on a plate of one part, for a file in `folder`. */
export async function partDrillYaml(file: string, folder: string): Promise<string> {
  const single = await planBuild(await loadScenario(file));
  // A low part gets thinner layers, so that there are enough to watch.
  const heightUm = single.layerCount * single.layerUm;
  const layerUm = Math.max(5, Math.min(USUAL_LAYER_UM, Math.floor(heightUm / (2 * DEFAULT_LAYERS))));
  const part = { file: relative(folder, file).replaceAll("\\", "/") };

  const template = createRequire(import.meta.url).resolve("#drills/plate/own-part.yaml");
  const drill = parseDocument(await readFile(template, "utf8"));
  const inLine = (value: object): unknown => drill.createNode(value, { flow: true });
  drill.set("title", parse(file).name.slice(0, MAX_TITLE_LENGTH));
  drill.set("layerUm", layerUm);
  drill.set("parts", drill.createNode(Array.from({ length: copiesOf(single) }, () => inLine(part))));
  for (const [at, layer] of stretchToWatch(single, layerUm).entries()) drill.setIn(["layers", at], layer);
  return drill.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** With more than one, giving up a part can save the others. */
function copiesOf({ parts: [{ boundsMm }], machine }: Plan): number {
  const [columns, rows] = [0, 1].map((axis) =>
    Math.max(1, Math.floor(machine.bedMm[axis] / (boundsMm[1][axis] - boundsMm[0][axis] + GAP_MM))),
  );
  return Math.min(MAX_COPIES, columns * rows);
}

/** Where the part shows the most metal throughout, with layers above it in which a fault can do its harm. */
function stretchToWatch(plan: Plan, layerUm: number): [first: number, last: number] {
  const scale = layerUm / plan.layerUm;
  const metalMm2 = (layer: number): number => {
    const spans = plan.reference(Math.ceil(layer * scale));
    const metal = mapSpans(spans, (value) => (value < SUPPORT ? value : 0));
    return measureSpans(metal, plan.grid).areaMm2;
  };
  const room = Math.max(0, (0.8 * plan.layerCount) / scale - DEFAULT_LAYERS);
  const stretches = Array.from({ length: STRETCHES }, (_, at) => {
    const first = 2 + Math.floor((room * (at + 1)) / STRETCHES);
    const last = first + DEFAULT_LAYERS - 1;
    return { first, last, leastMm2: Math.min(metalMm2(first), metalMm2(last)) };
  });
  const { first, last } = stretches.reduce((best, each) => (each.leastMm2 > best.leastMm2 ? each : best));
  return [first, last];
}
