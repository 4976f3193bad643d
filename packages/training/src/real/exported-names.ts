// Exported frames are rectified already. Their names say how, as a name is all that every labelling tool gives back.
import type { RealView } from "./real-frames.ts";

const VIEW = /_attempt-\d+_(bed|frame)-(\d+(?:p\d+)?)mm-([xy])(?![a-z])/;

export function exportedName(name: string, { grid, recoatDirection, showsChamber }: RealView): string {
  const widthMm = String(Number((grid.width * grid.mmPerPx).toFixed(2))).replace(".", "p");
  return `${name}_${showsChamber ? "frame" : "bed"}-${widthMm}mm-${recoatDirection.at(-1)}`;
}

/** Undefined for a frame that was not exported from a store. */
export function viewInName(
  name: string,
): { bedMm: number; recoatAxis: "x" | "y"; showsChamber: boolean } | undefined {
  const [, shows, widthMm, axis] = VIEW.exec(name) ?? [];
  if (!shows) return undefined;
  return {
    bedMm: Number(widthMm.replace("p", ".")),
    recoatAxis: axis as "x" | "y",
    showsChamber: shows === "frame",
  };
}
