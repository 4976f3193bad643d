import { basename } from "node:path";
import type { Bounds } from "../geometry/solid.ts";
import { uniteBounds } from "../geometry/transform.ts";
import type { Grid } from "../grid.ts";
import { describeLayerGaps, listLayerImages } from "../image/layer-folder.ts";
import { PartNumbering } from "../image/part-numbering.ts";
import { readReferenceLayer } from "../image/reference-layer.ts";
import { measureSpans } from "../masks/regions.ts";
import { resampleReference } from "../masks/reshape.ts";
import { mapSpans, MAX_PART_ID, NOTHING, type Spans, splitSpans, SUPPORT } from "../masks/spans.ts";
import type { ReferencesSpec } from "../scenario/part.ts";
import { type Body, mm, planError } from "./layers.ts";

/**
 * The parts in a folder of reference images, which are held as runs. The first image is layer 1, and a layer
 * without an image repeats the one before.
 */
export async function readReferenceBody(
  spec: ReferencesSpec,
  grid: Grid,
  layerUm: number,
  maxHeightMm: number,
): Promise<Body & { notes: string[] }> {
  const label = `The folder ${spec.references}`;
  const images = await listLayerImages(spec.references);
  if (images.length === 0)
    throw planError(label, "holds no images; name the folder of the reference PNGs themselves");
  const twin = images.findIndex(({ layer }, index) => layer === images[index + 1]?.layer);
  if (twin >= 0)
    throw planError(
      label,
      `has both ${images[twin].file} and ${images[twin + 1].file} for one layer; keep one`,
    );
  const skipped = images[0].layer - 1;
  const lastLayer = images.at(-1)!.layer - skipped;
  if ((lastLayer * layerUm) / 1000 > maxHeightMm) {
    const problem = `spans ${lastLayer} layers or ${mm((lastLayer * layerUm) / 1000)} mm, and the machine builds ${maxHeightMm} mm`;
    throw planError(label, `${problem}; check \`layerUm\` and the numbers in the file names`);
  }

  const notes = new Set(describeLayerGaps(images).map((gaps) => `${gaps} Each repeats the layer before it.`));
  if (skipped > 0) notes.add(`The first image, of layer ${skipped + 1}, is built as layer 1.`);
  const drawn: Spans[] = [];
  for (const { path } of images) {
    const image = await readReferenceLayer(path, spec.layout);
    if (Math.abs((image.width / image.height) * (grid.height / grid.width) - 1) > 0.01) {
      notes.add(`Images of ${image.width}×${image.height} pixels are stretched to the bed's shape.`);
    }
    drawn.push(resampleReference(image, grid.width, grid.height));
  }

  const numbering = new PartNumbering(drawn);
  const layers: Spans[] = [];
  for (const [index, spans] of drawn.entries()) {
    while (layers.length < images[index].layer - skipped - 1) layers.push(layers.at(-1)!);
    if (spec.id !== undefined) layers.push(mapSpans(spans, (value) => spec.id! + (value & SUPPORT)));
    else layers.push(spec.layout ? spans : numbering.label({ ...grid, spans }));
  }

  const bounds = [...boundsById(layers, grid, layerUm)];
  if (bounds.length === 0) {
    throw planError(
      label,
      `marks no pixel as metal; ${spec.layout ? "check the bits of `layout`" : "parts must be brighter than 0"}`,
    );
  }
  const name = spec.name ?? basename(spec.references);
  return {
    label,
    notes: [...notes].map((note) => `${name}: ${note}`),
    parts: bounds.map(([id, boundsMm]) => ({
      id,
      name: bounds.length > 1 ? `${name} ${id}` : name,
      boundsMm,
      energy: spec.energy,
    })),
    boundsMm: uniteBounds(bounds.map(([, boundsMm]) => boundsMm)),
    firstLayer: 1,
    lastLayer,
    spans: (layer) => layers[layer - 1] ?? NOTHING,
  };
}

/** Without supports, unless a part has nothing else. */
function boundsById(layers: Spans[], grid: Grid, layerUm: number): Map<number, Bounds> {
  const byValue = new Map<number, Bounds>();
  for (const [index, layer] of layers.entries()) {
    for (const [value, spans] of splitSpans(layer)) {
      const [min, max] = measureSpans(spans, grid).box;
      const bounds: Bounds = [
        [...min, (index * layerUm) / 1000],
        [...max, ((index + 1) * layerUm) / 1000],
      ];
      byValue.set(value, uniteBounds([bounds, byValue.get(value) ?? bounds]));
    }
  }
  return new Map(
    [...byValue].map(([value, bounds]) => [value & MAX_PART_ID, byValue.get(value & MAX_PART_ID) ?? bounds]),
  );
}
