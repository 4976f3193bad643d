import type { BuildJob } from "@bedtwin/monitor";
import { useMemo } from "react";
import { Vector3 } from "three";
import type { BuildProgress, Slab } from "../../server/api.ts";
import type { ViewSettings } from "../settings/settings.ts";
import { type Area, areaCorners, Footprint } from "./footprint.ts";
import { type Parking, parkBeside } from "./recoater.tsx";

export const EXAGGERATIONS = [1, 2, 3, 5, 10, 20, 50];
/** How thick a layer is drawn when nobody has said how thick it is. */
const DRAWN_LAYER_UM = 40;

interface Framing {
  /** The piece of the plate that the parts stand on; all of it until there are any. */
  area: Area;
  parking: Parking;
  /** What the camera keeps in view. */
  points: Vector3[];
  /** The exaggeration of height that suits the build, and how tall one layer is drawn. */
  automatic: number;
  layerMm: number;
}

export function useFraming(
  progress: BuildProgress,
  settings: ViewSettings,
  stacked: Footprint,
  top: Slab[],
): Framing {
  const { job, firstLayer, topLayer } = progress;
  const { height: chosen, plate: isWholePlate } = settings;
  // Until the first slab is whole, only the top says where the parts are.
  const footprint = stacked.isEmpty ? new Footprint().add(top.at(-1)?.shapes ?? {}, job.grid) : stacked;
  // As text, they stay the same from one render to the next.
  const areas = JSON.stringify(footprint.isEmpty ? [plateArea(job)] : footprint.areas);
  return useMemo(() => {
    const [area, onScreen] = JSON.parse(areas) as [Area, Area?];
    const layerUm = job.layerUm ?? DRAWN_LAYER_UM;
    const heightMm = ((topLayer - firstLayer + 1) * layerUm) / 1000;
    const automatic = autoExaggeration(area, heightMm);
    const times = chosen ?? automatic;
    const parking = parkBeside(isWholePlate ? plateArea(job) : area, job.recoatDirection);
    const corners = onScreen && !isWholePlate ? areaCorners(onScreen, true) : areaCorners(plateArea(job));
    const points = [...corners, ...parking.ends].flatMap(({ x, y }) => [
      new Vector3(x, y, 0),
      new Vector3(x, y, heightMm * times),
    ]);
    return { area, parking, points, automatic, layerMm: (times * layerUm) / 1000 };
  }, [areas, job, firstLayer, topLayer, chosen, isWholePlate]);
}

export function plateArea({ grid }: BuildJob): Area {
  return [0, 0, grid.width * grid.mmPerPx, grid.height * grid.mmPerPx];
}

/** The most that keeps a build of this height flatter than about a quarter of its width. */
function autoExaggeration([left, front, right, back]: Area, heightMm: number): number {
  const roomMm = 0.28 * Math.max(right - left, back - front);
  return EXAGGERATIONS.findLast((times) => times * heightMm <= roomMm) ?? 1;
}
