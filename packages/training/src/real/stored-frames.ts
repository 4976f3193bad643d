import { ignoredZones, type Store, type StoredBuild, zoneCover } from "@bedtwin/monitor";
import {
  polygonSpans,
  reviewedBuild,
  type ReviewedFrame,
  reviewedFrames,
  standing,
} from "@bedtwin/monitor/review";
import {
  type GreyImage,
  InputError,
  type Moment,
  plural,
  type Spans,
  SURFACE_DEFECTS,
  uniteSpans,
} from "@bedtwin/scene";
import { thinOut } from "../fit/measure/statistics.ts";
import { MOST_HEALTHY_FRAMES } from "./healthy-frames.ts";
import {
  aroundZones,
  byView,
  defectsIn,
  mostFramesOf,
  type RealFrame,
  type RealFrames,
  type RealView,
} from "./real-frames.ts";

/** A kept frame of a build, with what people said of it. */
export interface StoredFrame extends Pick<ReviewedFrame, "moment" | "defects"> {
  build: StoredBuild;
  /** As the monitor saw it, with any corrections. */
  metal?: Spans;
  isMetalCorrected?: boolean;
}

/** The frames on which a reviewer decided or drew, of those that the store has kept. */
export function reviewedIn(store: Store, build: StoredBuild): StoredFrame[] {
  if (store.reviews.all(build.id).length === 0) return [];
  return reviewedFrames(reviewedBuild(store, build))
    .filter(({ moment }) => store.pictures.count(build.id, moment) > 0)
    .map((frame) => ({ ...frame, build }));
}

/** A build and its reanalyses share their reviews. Each frame is taken from the one in which it was last reviewed. */
export function reviewedInStore(store: Store): StoredFrame[] {
  const originals = store.builds().filter(({ originalId }) => originalId === null);
  return originals.toReversed().flatMap(({ id }) => {
    const keyOf = ({ layer, phase, attempt }: Moment): string => `${layer} ${phase} ${attempt}`;
    const reviewedAs = new Map(
      store.reviews
        .all(id)
        .flatMap((review) =>
          "moment" in review && !review.isUndone ? [[keyOf(review.moment), review.buildId]] : [],
        ),
    );
    return [...new Set(reviewedAs.values())].flatMap((member) =>
      reviewedIn(store, store.build(member)!).filter(
        ({ moment }) => reviewedAs.get(keyOf(moment)) === member,
      ),
    );
  });
}

/** All of a store's reviewed frames, or else frames from all through the builds that are said to be healthy. */
export async function readStoredFrames(
  store: Store,
  healthy: readonly number[],
  note: (text: string) => void,
): Promise<RealFrames[]> {
  const all = healthy.length > 0 ? healthy.flatMap((id) => healthyIn(store, id)) : reviewedInStore(store);
  const chosen = all.length > 0 ? thinOut(all, mostFramesOf(all[0].build.job.grid)) : [];
  if (chosen.length < all.length)
    note(`Reading ${chosen.length} of the store's ${plural(all.length, "frame")}.`);
  const frames = await realFramesOf(store, chosen);
  if (frames.length === 0) {
    const problem = "No frame that the store has kept is reviewed yet";
    throw new InputError(
      "no-reviews",
      `${problem}. Confirm, dismiss or add defects under Review in the page.`,
    );
  }
  return byView(frames.map(({ view, frame }) => [view, frame]));
}

/** Those whose pictures can be read. A finding is ignored if nobody has looked at it, or if reviewers disagree. */
export async function realFramesOf(
  store: Store,
  stored: readonly StoredFrame[],
): Promise<{ view: RealView; frame: RealFrame; stored: StoredFrame }[]> {
  const frames = [];
  for (const each of stored) {
    const { build, moment, defects, metal, isMetalCorrected } = each;
    const { grid, recoatDirection } = build.job;
    const marked = standing(store.reviews.all(build.id), "zone").flatMap(({ polygons }) => polygons);
    const zones = uniteSpans([ignoredZones(build.job) ?? new Uint16Array(), polygonSpans(marked, grid)]);
    const cover = zones.length > 0 ? zoneCover(zones, grid) : (bed: GreyImage): GreyImage => bed;
    const bed = await store.pictures.bed(build.id, moment, grid);
    if (!bed) continue;
    const { layer, phase, attempt } = moment;
    const earlier = store.result(
      build.id,
      phase === "exposure" ? { layer, phase: "recoat" } : { layer: layer - 1, phase: "exposure" },
    );
    const before = earlier?.judged ? await store.pictures.bed(build.id, earlier, grid) : undefined;
    const spansOf = (isWanted: (defect: (typeof defects)[number]) => boolean): Spans =>
      uniteSpans(defects.filter(isWanted).map(({ spans }) => spans));
    const frame: RealFrame = {
      name: `build-${build.id}_layer-${String(layer).padStart(6, "0")}_${phase}_attempt-${attempt}`,
      bed: cover(bed),
      before: before && cover(before),
      defects: SURFACE_DEFECTS.flatMap((kind) =>
        defectsIn(
          kind,
          spansOf((defect) => defect.kind === kind && isSettled(defect) && defect.status !== "dismissed"),
          grid,
        ),
      ),
      metal: isMetalCorrected ? metal : undefined,
      ignored: uniteSpans([
        aroundZones(zones, grid),
        spansOf((defect) => !isSettled(defect) && defect.kind !== "deviation"),
      ]),
    };
    const showsChamber = Boolean(store.setups(build.id).at(-1)?.showsChamber);
    frames.push({ view: { phase, grid, recoatDirection, showsChamber }, frame, stored: each });
  }
  return frames;
}

function isSettled({ status, isDisputed }: StoredFrame["defects"][number]): boolean {
  return status !== "unreviewed" && !isDisputed;
}

function healthyIn(store: Store, id: number): StoredFrame[] {
  const build = store.build(id);
  if (!build)
    throw new InputError("no-build", `There is no build ${id} in the store. "bedtwin builds" lists them.`);
  const kept = store.results(id).filter((result) => result.judged && store.pictures.count(id, result) > 0);
  if (kept.length === 0)
    throw new InputError("no-frames", `Build ${id} has no frames in the store to learn from.`);
  const phases = [...new Set(kept.map(({ phase }) => phase))];
  return phases
    .flatMap((phase) =>
      thinOut(
        kept.filter((result) => result.phase === phase),
        MOST_HEALTHY_FRAMES,
      ),
    )
    .map((moment) => ({ build, moment, defects: [] }));
}
