import { readdir } from "node:fs/promises";
import { join, parse } from "node:path";
import { inspectFolder } from "@bedtwin/monitor";
import { combineSpans, countPixels, readGreyImage, toSpans } from "@bedtwin/scene";
import { inspectWithMasks } from "./masks.ts";
import { outOf, type Score, shows } from "./score.ts";

/** The masks are drawn loosely round parts, so a part counts as found once this share of its mask is metal. */
const FOUND_SHARE = 0.25;

/** What the set's authors call each kind. */
export const POLITO_LABELS = { streak: "Horizontal", hopping: "Vertical" };

export function masksOf(masks: readonly string[], file: string, label: string): string[] {
  return masks.filter((mask) => mask.startsWith(`${parse(file).name}_${label}_`));
}

/** Raw frames with their chamber, scored by frame against the masks of the set's authors. */
export async function scorePolito(folder: string, model?: string): Promise<Score[]> {
  const masks = await readdir(join(folder, "masks"));
  const faulty = await inspectWithMasks(join(folder, "defects"), model);
  const { frames: clean } = await inspectFolder(join(folder, "no-defects"), { phase: "recoat", model });

  const kinds = Object.entries(POLITO_LABELS).flatMap(([kind, label]) => {
    const title = kind[0].toUpperCase() + kind.slice(1);
    const labelled = faulty.filter(({ file }) => masksOf(masks, file, label).length > 0);
    const hits = labelled.filter((frame) => shows(frame, kind)).length;
    const claims = [...faulty, ...clean].filter((frame) => shows(frame, kind)).length;
    return [
      { measure: `${title}, recall`, set: "polito", figure: outOf(hits, labelled.length) },
      { measure: `${title}, precision`, set: "polito", figure: outOf(hits, claims) },
    ];
  });
  const parts: boolean[] = [];
  for (const { file, mask } of faulty) {
    for (const name of masksOf(masks, file, "Component")) {
      const { data, width } = await readGreyImage(join(folder, "masks", name));
      const drawn = toSpans(
        data.map((grey) => +(grey > 25)),
        width,
      );
      parts.push(
        countPixels(combineSpans(drawn, mask.spans, (a, b) => a && b)) >= FOUND_SHARE * countPixels(drawn),
      );
    }
  }
  const cleared = clean.filter(({ defects }) => defects.length === 0).length;
  return [
    ...kinds,
    { measure: "Clean frames cleared", set: "polito", figure: outOf(cleared, clean.length) },
    {
      measure: "Dark parts",
      set: "polito",
      figure: `${outOf(parts.filter(Boolean).length, parts.length)} found`,
    },
  ];
}
