// Derives the score from which a model is sure of each kind of defect, on seeded synthetic builds that no training run
// sees, and stores the scores in the model's file. With --int8 the file then computes on bytes, as the shipped one does.
// Usage: npx tsx scripts/derive-thresholds.ts MODEL.onnx [--builds 1500] [--int8]
import { readFile, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { openSegmenter, type Segmenter } from "@bedtwin/monitor";
import {
  cellsToPixels,
  intersectSpans,
  type Spans,
  SURFACE_DEFECTS,
  type SurfaceDefect,
  uniteSpans,
} from "@bedtwin/scene";
import { regionsOfKind } from "../packages/monitor/src/measure/cell-regions.ts";
import { exportInt8 } from "../packages/training/src/prune/int8.ts";
import { sampleOf } from "../packages/training/src/prune/sample-batches.ts";
import { batchesFor } from "../packages/training/src/train/learn.ts";
import { countsAs } from "../packages/training/src/train/networks/architecture.ts";
import { framesOfBuild } from "../packages/training/src/train/samples/training-frames.ts";
import { architectureOf, exportModel, importModel } from "../packages/training/src/train/weights.ts";

/** No training run has a negative seed, and those from -1 to -3 are for scores. */
const SEED = -4;

const CANDIDATES = [0.6, 0.65, 0.7, 0.75, 0.8, 0.84, 0.87, 0.9, 0.92, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99];

/**
 * A false finding costs as much as this many missed ones. It is least for soot, which is mostly only listed, and most
 * for the kinds that the shadows and faint lines of sound beds resemble.
 */
const FALSE_COSTS: Record<SurfaceDefect, number> = {
  "super-elevation": 2,
  streak: 9,
  hopping: 2,
  "short-feed": 3,
  debris: 2.5,
  spatter: 1,
  anomaly: 6,
};

/** Chance decides among the thresholds whose worth is within this share of the best, so the middle one is taken. */
const AS_GOOD = 0.05;

interface DerivedThreshold {
  kind: SurfaceDefect;
  threshold: number;
  /** The frames in which this kind is visible, those in which it is found, and those with a false finding of it. */
  visible: number;
  found: number;
  mistaken: number;
}

/** For each kind, the threshold at which the monitor's findings cost least on seeded builds of random machines. */
async function deriveThresholds(segmenter: Segmenter, builds: number): Promise<DerivedThreshold[]> {
  const tallies = SURFACE_DEFECTS.map((kind) =>
    CANDIDATES.map((threshold) => ({ kind, threshold, visible: 0, found: 0, mistaken: 0 })),
  );
  for (let build = 0; build < builds; build++) {
    for (const { bed, phase, before, needsBefore, defects, mmPerPx } of framesOfBuild(SEED, build)) {
      const seen = await segmenter.segment(bed, phase, needsBefore ? before?.bed : undefined);
      // To take one disturbance for another is no false alarm.
      const spansOf = (some: typeof defects): Spans => uniteSpans(some.map(({ spans }) => spans));
      const disturbed = spansOf(defects.filter(({ kind }) => kind !== "spatter"));
      for (const ofKind of tallies) {
        const { kind } = ofKind[0];
        const visible = spansOf(defects.filter((each) => each.visible && countsAs(each.kind, kind)));
        const anything = kind === "spatter" ? spansOf(defects) : disturbed;
        let hasRegions = true;
        for (const tally of ofKind) {
          const regions: ReturnType<typeof regionsOfKind> = hasRegions
            ? regionsOfKind(kind, seen, mmPerPx, tally.threshold)
            : [];
          const places: Spans[] = regions.map(({ cells }) =>
            cellsToPixels(cells, seen.cells.cellPx, { ...bed, mmPerPx }),
          );
          hasRegions = places.length > 0;
          tally.visible += +(visible.length > 0);
          tally.found += +places.some((place) => intersectSpans(place, visible).length > 0);
          tally.mistaken += +places.some((place) => intersectSpans(place, anything).length === 0);
        }
      }
    }
  }
  const worth = ({ kind, found, mistaken }: DerivedThreshold): number => found - FALSE_COSTS[kind] * mistaken;
  return tallies.map((ofKind) => {
    const best = Math.max(...ofKind.map(worth));
    const nearBest = ofKind.filter((each) => worth(each) >= best - AS_GOOD * Math.abs(best));
    return nearBest[(nearBest.length - 1) >> 1];
  });
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { builds: { type: "string", default: "1500" }, int8: { type: "boolean" } },
});
const [file] = positionals;
if (!file) throw new Error("Usage: derive-thresholds.ts MODEL.onnx [--builds 1500] [--int8]");
const model = importModel(await readFile(file), file);
const batches = batchesFor(architectureOf(model), SEED - 1, "class-weighted");
const description = `Thresholds derived on ${values.builds} builds.`;
const encode = async (thresholds?: Float32Array): Promise<Uint8Array> =>
  values.int8
    ? exportInt8({ ...model, thresholds }, sampleOf(batches), description, true)
    : exportModel({ ...model, thresholds }, description);

const derived = await deriveThresholds(await openSegmenter(file, await encode()), Number(values.builds));
console.table(derived);
await writeFile(file, await encode(Float32Array.from(derived, ({ threshold }) => threshold)));
