import { existsSync } from "node:fs";
import type { Bounds, Grid, Point, SectionAreas, Stack, StackOptions } from "@bedtwin/scene";
import { Command } from "commander";
import { numberIn, numberList } from "../flags.ts";
import { type JsonFlag, log, report } from "../output.ts";

interface SliceFlags extends StackOptions, JsonFlag {
  z?: number[];
  out?: string;
}

interface Images extends Grid {
  folder: string;
  count: number;
  withSupports: number;
  originMm: Point;
}

interface Slicing {
  boundsMm: Bounds;
  sections: SectionAreas[];
  images?: Images;
  notes: string[];
}

export function slice(): Command {
  return new Command("slice")
    .description("Measure a part's sections, and write its reference layers")
    .argument("<file>", "an STL, 3MF, OBJ, STEP, ILT or Common Layer Interface file, or a scenario")
    .option("--z <mm,...>", "heights in the file's own coordinates (default: every layer)", numberList)
    .option(
      "--layer-um <n>",
      "layer thickness (default: the file's own, or 40)",
      numberIn({ min: 1, max: 1e7 }),
    )
    .option("--out <dir>", "write the layers here, as PNG")
    .option("--bed-mm <n>", "the width that a model's images cover (default: 250)", numberIn({ min: 0.001 }))
    .option(
      "--pixels <n>",
      "the width of a model's images (default: 750)",
      numberIn({ min: 32, max: 10_000, whole: true }),
    )
    .action(async (file: string, flags: SliceFlags) => {
      const stack = await openStack(file, flags);
      const sections = (flags.z ?? stack.heightsMm).map((zMm) => stack.measure(zMm));
      const notes = [...stack.notes];
      if (sections.some(({ layer, areaMm2 }) => layer === null && areaMm2 === 0)) {
        const [bottom, top] = stack.boundsMm.map((corner) => short(corner[2]));
        notes.push(`Some heights are outside the model, which spans z from ${bottom} to ${top} mm.`);
      }
      const images =
        flags.out === undefined ? undefined : await writeImages(stack, sections, flags.out, notes);
      for (const note of notes) log(note);
      report(flags, { boundsMm: stack.boundsMm, sections, images, notes }, asText);
    });
}

async function openStack(file: string, flags: SliceFlags): Promise<Stack> {
  const { BUILT_IN_SCENARIOS, InputError, modelStack, planBuild, planStack, readModel } =
    await import("@bedtwin/scene");
  const isName =
    BUILT_IN_SCENARIOS.some((name) => name === file) || (/^[\w -]+$/.test(file) && !existsSync(file));
  if (!isName && !/\.(ya?ml|json|zip)$/i.test(file)) return modelStack(await readModel(file), flags);

  if (flags.bedMm !== undefined || flags.pixels !== undefined) {
    throw new InputError(
      "bad-flag",
      "A scenario's machine sets its bed and pixels; leave out --bed-mm and --pixels",
    );
  }
  const { loadScenario } = await import("@bedtwin/synth-data");
  const scenario = await loadScenario(file);
  return planStack(await planBuild({ ...scenario, layerUm: flags.layerUm ?? scenario.layerUm }));
}

async function writeImages(
  stack: Stack,
  sections: SectionAreas[],
  folder: string,
  notes: string[],
): Promise<Images> {
  const { writeReferences } = await import("@bedtwin/scene");
  const pictures = stack.pictures();
  const layers = [...new Set(sections.flatMap(({ layer }) => layer || []))];
  const { withSupports, blank } = await writeReferences(pictures, layers, folder);
  notes.push(...pictures.notes);
  if (blank > 0) {
    notes.push(
      `Blank images, where a layer is empty or too thin for ${short(pictures.grid.mmPerPx)} mm pixels: ${blank}.`,
    );
  }
  return { folder, count: layers.length, withSupports, ...pictures.grid, originMm: pictures.originMm };
}

function short(value: number): string {
  return String(Number(Number(value.toFixed(9)).toPrecision(6)));
}

function asText({ boundsMm: [min, max], sections, images }: Slicing): string {
  const supported = sections.some(({ supportAreaMm2 }) => supportAreaMm2 !== undefined);
  const line = (cells: string[]): string =>
    cells
      .slice(0, supported ? 4 : 3)
      .map((cell, column) => cell.padStart(column === 0 ? 6 : 14))
      .join("");
  return [
    `Bounds: ${["x", "y", "z"].map((name, axis) => `${name} ${short(min[axis])} to ${short(max[axis])}`).join(", ")} mm`,
    "",
    line(["Layer", "z mm", "Area mm²", "Supports mm²"]),
    ...sections.map(({ layer, zMm, areaMm2, supportAreaMm2 = 0 }) =>
      line([`${layer ?? "-"}`, ...[zMm, areaMm2, supportAreaMm2].map(short)]),
    ),
    ...(images
      ? [
          "",
          `Images in ${images.folder}: ${images.count}, of ${images.width}×${images.height} pixels at ${short(images.mmPerPx)} mm.`,
        ]
      : []),
  ].join("\n");
}
