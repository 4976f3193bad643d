import {
  type Alloy,
  type IsolatedPart,
  mapSpans,
  type PlannedPart,
  type Point3,
  SUPPORT,
  toMm,
} from "@bedtwin/scene";
import { Anchorage } from "../bed/anchorage.ts";
import { Part } from "../bed/part.ts";
import { PixelArrayPool } from "../bed/pixel-array-pool.ts";
import { warpPart } from "../bed/warp.ts";
import { cacheOf } from "../mechanics/cache.ts";
import { LiftDemand, type WarpCause } from "../mechanics/lift-demand.ts";

/** The highest that a part's top stands within some height of the build. */
export interface LiftPeak {
  /** What stays from layer to layer, and with it the passing rise of the last layer as it cools. */
  standingUm: number;
  peakUm: number;
  cause: WarpCause;
  /** In the part's own frame. */
  atMm: Point3;
}

const cached = cacheOf<LiftPeak[]>(64);

/** One peak for each millimetre of height. It builds the part as the simulation does, alone and with no blade. */
export function liftProfile(
  planned: PlannedPart,
  isolated: IsolatedPart,
  alloy: Alloy,
  mmPerPx: number,
  layerUm: number,
): LiftPeak[] {
  return cached(isolated.key ? [isolated.key, alloy, mmPerPx, layerUm] : undefined, () => {
    const { grid, layerCount, spans } = isolated.slice(mmPerPx, layerUm);
    const part = new Part(planned, LiftDemand.alone(isolated, grid, alloy));
    const anchorage = new Anchorage(grid, new PixelArrayPool());
    const peaks = new Map<number, LiftPeak>();
    for (let number = 1; number <= layerCount; number++) {
      const both = spans(number);
      const [metal, supports] = [0, SUPPORT].map((bit) =>
        mapSpans(both, (value) => Number((value & SUPPORT) === bit)),
      );
      anchorage.addSupports(supports, number);
      if (metal.length === 0) continue;
      const top = warpPart(part, metal, [], anchorage, { grid, number, thicknessUm: layerUm });
      const zMm = (number * layerUm) / 1000;
      const peakUm = top.liftUm + part.demand.elasticRiseUm(top.cotangent, layerUm);
      const last = peaks.get(Math.ceil(zMm));
      const [column, row] =
        top.peak !== undefined && top.liftUm > 0
          ? [top.peak % grid.width, Math.floor(top.peak / grid.width)]
          : [top.shape.centreX, top.shape.centreY];
      const here: LiftPeak = {
        standingUm: top.liftUm,
        peakUm,
        cause: (top.cause ?? "overhang") as WarpCause,
        atMm: [...toMm(grid, column, row), zMm],
      };
      peaks.set(Math.ceil(zMm), {
        ...(last && last.standingUm > top.liftUm ? last : here),
        peakUm: Math.max(peakUm, last?.peakUm ?? 0),
      });
    }
    return [...peaks.values()];
  });
}
