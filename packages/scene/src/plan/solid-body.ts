import { rasterise } from "../geometry/section/rasterise.ts";
import type { Bounds, Section } from "../geometry/solid.ts";
import type { Grid } from "../grid.ts";
import { uniteSpans } from "../masks/combine.ts";
import { NOTHING, type Spans, SUPPORT } from "../masks/spans.ts";
import type { SolidPartSpec } from "../scenario/part.ts";
import { extentOf } from "./bounds.ts";
import { type Body, cutLayer, layerRangeOf, mm, planError } from "./layers.ts";
import type { PlacedPart } from "./place.ts";
import type { PlannedPart } from "./plan.ts";

interface Cut {
  section: Section;
  spans: Spans;
}

/** A placed part, with any supports that its file brings, cut into layers on demand. */
export class SolidBody implements Body {
  readonly spec: SolidPartSpec;
  readonly label: string;
  readonly parts: PlannedPart[];
  readonly boundsMm: Bounds;
  readonly firstLayer: number;
  readonly lastLayer: number;
  /** The lowest layer that is wide enough to cover a pixel. */
  readonly baseLayer: number;
  /** The highest layer that may need generated supports under it. */
  readonly supportedUpTo: number;
  /** The most that one layer's cut lies above the last: more than a layer, for a file that is already sliced. */
  readonly riseMm: number;
  readonly #part: PlacedPart;
  readonly #grid: Grid;
  readonly #layerUm: number;
  #latest: Cut = { section: new Float64Array(), spans: NOTHING };

  constructor(part: PlacedPart, grid: Grid, layerUm: number) {
    const { spec, label, name, solid, supports } = part;
    this.#part = part;
    this.#grid = grid;
    this.#layerUm = layerUm;
    this.spec = spec;
    this.label = label;
    this.parts = [
      { id: spec.id, name, boundsMm: solid.boundsMm, energy: spec.energy, entryId: part.inFile?.entryId },
    ];
    this.boundsMm = extentOf(part);
    [this.firstLayer, this.lastLayer] = layerRangeOf(this.boundsMm, layerUm);
    this.riseMm = riseOf(part.layerHeightsMm ?? [], layerUm / 1000);

    let layer = this.firstLayer;
    while (layer <= this.lastLayer && this.spans(layer).length === 0) layer++;
    if (layer > this.lastLayer) {
      const problem = `slices to nothing: it has no volume, or is thinner than a ${mm(grid.mmPerPx)} mm pixel`;
      throw planError(label, `${problem}; check that it is a closed solid, and its size and \`scale\``);
    }
    this.baseLayer = layer;
    this.supportedUpTo = { none: 0, base: layer, auto: supports ? layer : this.lastLayer }[spec.supports];
  }

  spans(layer: number): Spans {
    return this.cut(layer).spans;
  }

  /** Upright walls give the same cut in layer after layer, and then this gives the same object. */
  cut(layer: number): Cut {
    const { solid, supports, spec } = this.#part;
    const section = cutLayer(solid, layer, this.#layerUm, this.#grid.mmPerPx);
    if (supports) {
      const own = rasterise(
        cutLayer(supports, layer, this.#layerUm, this.#grid.mmPerPx),
        this.#grid,
        spec.id + SUPPORT,
      );
      return { section, spans: uniteSpans([rasterise(section, this.#grid, spec.id), own]) };
    }
    if (!equal(section, this.#latest.section))
      this.#latest = { section, spans: rasterise(section, this.#grid, spec.id) };
    return this.#latest;
  }
}

function riseOf(fileHeightsMm: number[], layerMm: number): number {
  const steps = fileHeightsMm.slice(1).map((zMm, index) => zMm - fileHeightsMm[index]);
  const usual = steps.sort((a, b) => a - b)[steps.length >> 1] || layerMm;
  return usual * Math.ceil(0.99 * (layerMm / usual));
}

function equal(a: Section, b: Section): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
