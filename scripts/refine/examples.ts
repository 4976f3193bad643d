import { fitLighting } from "@bedtwin/monitor";
import {
  clamp,
  countPixels,
  paintSpans,
  type Phase,
  type Spans,
  subtractSpans,
  SURFACE_DEFECTS,
  type SurfaceDefect,
  uniteSpans,
} from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";
import type { Example } from "../../packages/training/src/train/crop.ts";
import type { BuildCache } from "../../packages/training/src/train/samples/build-cache.ts";
import { addClods } from "../../packages/training/src/train/samples/clods.ts";
import { applyGains, type Gains } from "../../packages/training/src/train/samples/gains.ts";
import { smoothNoise } from "../../packages/training/src/train/samples/smooth-noise.ts";

/** A pit or parts that are drawn anew cover at least this much. */
const LEAST_AREA_PX = 4000;

interface Source {
  builds: BuildCache<Example>;
  random: Random;
}

function draw({ builds, random }: Source, isWanted: (example: Example) => unknown): Example {
  for (;;) {
    const example = builds.draw(random);
    if (isWanted(example)) return example;
  }
}

/** A frame's parts, with the brightness that `gainAt` gives them, on an even ground. */
function onEvenGround(source: Source, gainAt: Gains, mostNoise: number): Example {
  const { random } = source;
  const { bed, metal, phase } = draw(source, (each) => countPixels(each.metal) > LEAST_AREA_PX);
  const ground = random.between(60, 170);
  const noise = random.chance(0.25) ? 0 : Math.min(ground / 8, random.between(1, mostNoise));
  const isMetal = paintSpans(metal, new Uint8Array(bed.data.length), bed.width, 1);
  const greys = Uint8ClampedArray.from(isMetal, (is, at) => {
    return ground * (is ? gainAt(at % bed.width, Math.floor(at / bed.width)) : 1) + noise * random.normal();
  });
  const lighting = fitLighting({ ...bed, data: new Uint8Array(greys.length).fill(ground) });
  return { bed: { ...bed, data: new Uint8Array(greys.buffer) }, metal, phase, defects: [], lighting };
}

/** In one tone, an outline can be exact. */
function withFlatParts(source: Source): Example {
  const { random } = source;
  const tone = random.chance(0.8) ? random.between(1.4, 2.6) : random.between(0.35, 0.68);
  return onEvenGround(source, () => tone, 12);
}

/** Metal that differs from the powder only by a coarse sparkle looks most like clods. */
function withFaintParts(source: Source): Example {
  const { random } = source;
  const [tone, depth] = [random.between(0.9, 1.35), random.logBetween(0.1, 0.4)];
  const [sparkle, mottle] = [random.between(2, 5), random.between(5, 12)].map((px) =>
    smoothNoise(random, px),
  );
  return onEvenGround(source, (x, y) => tone + depth * (sparkle(x, y) + 0.4 * mottle(x, y)), 3);
}

function starvedIn({ defects }: Example): Spans {
  return uniteSpans(defects.filter(({ kind }) => kind === "short-feed").map(({ spans }) => spans));
}

/** Few builds have clods, so they are drawn anew into any large short feed. After exposure they look most like metal. */
function withClods(source: Source): Example {
  const { random } = source;
  const example = draw(
    source,
    (each) => each.phase === "exposure" && countPixels(starvedIn(each)) > LEAST_AREA_PX,
  );
  const bed = { ...example.bed, data: example.bed.data.slice() };
  const spans = subtractSpans(starvedIn(example), example.metal);
  addClods(bed, spans, random);
  return {
    ...example,
    bed,
    before: undefined,
    defects: [...example.defects, { kind: "short-feed", spans, visible: true }],
  };
}

/** Beside the frame before, a dense field of fresh spatter has changed as much as dark metal has. */
function withFreshSpatter(source: Source): Example {
  const { random } = source;
  const example = draw(source, ({ phase, before }) => phase === "exposure" && before);
  const bed = { ...example.bed, data: example.bed.data.slice() };
  const [spread, grain] = [random.between(120, 400), random.between(0.9, 2.2)].map((px) =>
    smoothNoise(random, px),
  );
  const [darkening, coarseness] = [random.between(0.2, 0.8), random.between(0.15, 0.5)];
  const gainAt: Gains = (x, y) =>
    Math.exp(clamp(0.8 + spread(x, y), 0, 1) * (coarseness * grain(x, y) - darkening));
  applyGains(bed, example.metal, [gainAt]);
  return { ...example, bed, needsBefore: true };
}

/** One step's frames of the cases that a model is weakest at. They keep their true labels. */
export function hardExamples(source: Source, step: number): Example[] {
  const paired = (kind: SurfaceDefect): Example =>
    draw(
      source,
      (each) =>
        each.before && each.needsBefore && each.defects.some((one) => one.visible && one.kind === kind),
    );
  return [
    paired(source.random.pick(SURFACE_DEFECTS)),
    paired(step % 2 ? "debris" : "spatter"),
    { ...draw(source, ({ before }) => before), needsBefore: true },
    withFreshSpatter(source),
    withClods(source),
    source.random.pick([withClods, withClods, withFaintParts, withFaintParts, withFlatParts])(source),
  ];
}

/** A single frame that is none of those cases. */
export function ordinaryExample(source: Source, phase: Phase): Example {
  return {
    ...draw(source, (each) => each.phase === phase && !each.needsBefore && !each.hasClods),
    before: undefined,
  };
}
