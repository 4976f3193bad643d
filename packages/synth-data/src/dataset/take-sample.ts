import {
  mapSpans,
  measureSpans,
  NOTHING,
  type Point,
  rawMmPerPx,
  Rectifier,
  type Spans,
  SpanWriter,
  subtractSpans,
  SUPPORT,
  wholeFrame,
} from "@bedtwin/scene";
import { forEachRun } from "../bed/masks.ts";
import type { Surface } from "../bed/surface.ts";
import { mappingOf } from "../camera/frame-labels.ts";
import { keepLast } from "../camera/memoise-last.ts";
import { Random } from "../random.ts";
import { receivedImage } from "../render/frame-file.ts";
import type { Simulation } from "../simulation.ts";
import { varyContrast } from "../variety/camera-processing.ts";
import { addDistractions } from "../variety/frame-artefacts.ts";
import { type DatasetBuild, buildOfSeed } from "./builds/build.ts";
import { objectsOf, toThousandths } from "./objects.ts";
import { HEIGHT_ZERO, type Sample } from "./sample.ts";

const rectifierOf = keepLast(
  (...optics: ConstructorParameters<typeof Rectifier>) => new Rectifier(...optics),
);

/** Photographs and labels the present moment of a simulation, which is in this layer of the build. */
export async function takeSample(
  simulation: Simulation,
  build: DatasetBuild,
  seed: number,
  layer: number,
): Promise<Sample> {
  const { view } = build;
  const { surface, plan } = simulation;
  const { machine, grid } = plan;
  const { phase } = surface;
  const [frame] = simulation.photograph();
  const image = await receivedImage(
    frame,
    machine,
    view === "rectified" ? rectifierOf(machine.camera, grid) : undefined,
  );
  const labels = simulation.frameLabels(view);
  const onBed = simulation.labels();
  const mmPerPx = view === "raw" ? rawMmPerPx(machine) : grid.mmPerPx;
  const { objects, instances, classes } = objectsOf(labels, onBed, grid, { image, mmPerPx });
  const height = mappingOf(machine, labels.calibration, view).projector.sample(heightsOf(surface));
  // The machine places the reference by its stated calibration, wherever the camera really looks.
  const planned = mappingOf(machine, machine.camera, view).projector.project(
    simulation.reference(surface.layer),
  );
  const chamber = subtractSpans(labels.notBed, labels.hidden);
  const reference = mapSpans(subtractSpans(planned, chamber), (id) => (id < SUPPORT ? id : 0));
  if (build.clutter) {
    const [passing, lasting] = [
      new Random(seed, "dataset-clutter", layer, phase),
      new Random(seed, "dataset-camera"),
    ];
    varyContrast(image, lasting);
    addDistractions(image, phase === "recoat" ? reference : NOTHING, passing, lasting);
  }
  const { corners } = view === "raw" ? labels.calibration : wholeFrame(image);
  return {
    name: `${seed}-${String(layer).padStart(5, "0")}-${phase}`,
    build: buildOfSeed(seed),
    seed,
    layer,
    phase,
    source: plan.name,
    machine: machine.name,
    view,
    width: image.width,
    height: image.height,
    bedMm: machine.bedMm.slice(0, 2).map(toThousandths) as Point,
    cornersPx: corners.map((corner) => corner.map(toThousandths) as Point),
    layerUm: plan.layerUm,
    recoater: machine.recoater.direction,
    objects,
    deviations: onBed.marks
      .filter(({ kind }) => kind === "deviation")
      .map(({ part, cause, spans }) => ({
        part: part!,
        cause,
        areaMm2: toThousandths(measureSpans(spans, grid).areaMm2),
      })),
    cameraFaults: labels.cameraFaults,
    image,
    masks: { classes, instances, parts: labels.parts, reference, height, chamber },
  };
}

/** In whole micrometres, wherever the bed is not level. */
function heightsOf({ disturbed, heightUm, grid }: Surface): Spans {
  const writer = new SpanWriter();
  forEachRun(disturbed, grid.width, (first, end, row) => {
    const origin = row * grid.width;
    for (let at = first; at < end;) {
      const start = at;
      const height = heightUm[at];
      do at++;
      while (at < end && heightUm[at] === height);
      const value = Math.max(1, Math.min(0xffff, (height + HEIGHT_ZERO + 0.5) | 0));
      if (value !== HEIGHT_ZERO) writer.add(row, start - origin, at - origin, value);
    }
  });
  return writer.finish();
}
