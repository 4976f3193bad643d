import {
  aroundPatch,
  encodeFramePng,
  PATCH_PX,
  PATCH_SIDES_PX,
  type Point,
  SpanReader,
  NAMED_DEFECTS,
  SURFACE_DEFECTS,
} from "@bedtwin/scene";
import { Random } from "../../random.ts";
import { CLASSES, IGNORE, type Sample } from "../sample.ts";
import { type Format, splitsOf } from "./format.ts";

/** Less of a defect than this in a cell is only its edge, and makes the cell neither normal nor an example. */
const LEAST_DEFECT_PX = 20;

/** A streak crosses many cells and most of a bed is normal, so a frame gives only so many of a class. */
const MOST_CELLS = { defect: 4, normal: 1 };

/** Loaders number the folders by the alphabet, so one for `anomaly` would shift every class id. */
const LABELS = ["normal", ...NAMED_DEFECTS];

const NONE_NOTE = `This split has no patch of this class. The folder keeps the classes' numbers the same in every split and set.
Pass allow_empty=True to torchvision's ImageFolder, or make a larger set.
`;

interface Cell {
  /** Of its top left pixel. */
  at: Point;
  /** Pixels by class id. */
  counts: Int32Array;
}

/** Class folders, as torchvision's `ImageFolder` reads them. It keeps the labels that each sample gave. */
export const patches: Format<string[]> = {
  layout: {
    [`patches/{${PATCH_SIDES_PX.join()}}/SPLIT/CLASS/NAME-X-Y.png`]:
      "The cell of 50 pixels whose top left is X, Y, and the two wider views round it. A class is `normal` or a defect. " +
      "Every split has every class's folder, so a small set needs `ImageFolder(..., allow_empty=True)`",
  },
  packed: false,
  bytes: () => 130_000,
  open: (out) => ({
    async add(sample) {
      const chosen = chooseCells(sample);
      const writes = chosen.flatMap(([label, { at }]) =>
        PATCH_SIDES_PX.map((sidePx) =>
          out.write(
            `patches/${sidePx}/${sample.split}/${label}/${sample.name}-${at.join("-")}.png`,
            encodeFramePng(aroundPatch(sample.image, at, sidePx)),
          ),
        ),
      );
      await Promise.all(writes);
      return [...new Set(chosen.map(([label]) => label))];
    },
  }),
  // Loaders number the folders that they find, so one that is missing would shift the others. Copies drop empty ones.
  async merge(entries, out) {
    const lacking = new Set(splitsOf(entries).flatMap((split) => LABELS.map((label) => `${split}/${label}`)));
    for (const [{ split }, labels] of entries)
      for (const label of labels) lacking.delete(`${split}/${label}`);
    for (const folder of lacking)
      for (const sidePx of PATCH_SIDES_PX) await out.write(`patches/${sidePx}/${folder}/none.txt`, NONE_NOTE);
  },
};

function chooseCells(sample: Sample): [label: string, Cell][] {
  const random = new Random(sample.seed, "dataset-patches", sample.layer, sample.phase);
  const cells = random.shuffled(cellsOf(sample));
  const labelled = (label: string): Cell[] => cells.filter((cell) => labelOf(cell) === label);
  // Fresh metal is rare among the normal cells, and is what a model most needs to learn is normal.
  const withMetal = labelled("normal").filter(({ counts }) => counts[CLASSES.indexOf("part")] > 0);
  const normal = withMetal.length > 0 && random.chance(0.6) ? withMetal : labelled("normal");
  const some = (label: string, among: Cell[], most: number): [string, Cell][] =>
    among.slice(0, most).map((cell) => [label, cell]);
  return [
    ...some("normal", normal, MOST_CELLS.normal),
    ...NAMED_DEFECTS.flatMap((kind) => some(kind, labelled(kind), MOST_CELLS.defect)),
  ];
}

/** None for a cell that is in doubt: it has pixels to ignore, a mere edge, or defects of two kinds. */
function labelOf({ counts }: Cell): string | undefined {
  const pixelsOf = (kind: (typeof CLASSES)[number]): number => counts[CLASSES.indexOf(kind)];
  const kinds = SURFACE_DEFECTS.filter((kind) => pixelsOf(kind) > 0);
  if (kinds.length === 0) return counts[IGNORE] === 0 ? "normal" : undefined;
  return kinds.length === 1 && pixelsOf(kinds[0]) >= LEAST_DEFECT_PX ? kinds[0] : undefined;
}

function cellsOf({ width, height, masks: { classes } }: Sample): Cell[] {
  const [columns, rows] = [width, height].map((length) => Math.floor(length / PATCH_PX));
  const cells = Array.from({ length: columns * rows }, (_, cell): Cell => ({
    at: [PATCH_PX * (cell % columns), PATCH_PX * Math.floor(cell / columns)],
    counts: new Int32Array(IGNORE + 1),
  }));
  for (const run = new SpanReader(classes); run.next() && run.row < rows * PATCH_PX;) {
    const end = Math.min(run.end, columns * PATCH_PX);
    for (let start = run.start; start < end;) {
      const column = Math.floor(start / PATCH_PX);
      const stop = Math.min(end, (column + 1) * PATCH_PX);
      cells[Math.floor(run.row / PATCH_PX) * columns + column].counts[run.value] += stop - start;
      start = stop;
    }
  }
  return cells;
}
