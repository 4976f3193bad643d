import type { GreyImage, Moment } from "@bedtwin/scene";
import { crc32 } from "@node-rs/crc32";
import type { LimitReading } from "../grounds.ts";
import {
  changeBetween,
  freshDetail,
  type FrameStatistics,
  frameStatistics,
  hasSharpEdges,
} from "./frame-statistics.ts";
import { findObstruction } from "./obstruction.ts";

const DARK = { grey: 20, share: 0.8, gain: 0.3 };
const SATURATED = { grey: 250, share: 0.6 };
/** Less than any sensor's noise, and enough for the ripple that JPEG adds to a flat picture. */
const FLAT = 2;
/** Neighbouring pixels of a photograph in focus differ by more than this. */
const LEAST_NOISE = 0.45;
/** The share of the usual detail below which a frame is blurred, or fogged if its light has changed too. */
const DETAIL = { blurred: 0.45, fogged: 0.56, gone: 0.33 };
/** How much the pattern of the light can change in a healthy build, and behind fog. More is another scene. */
const CHANGE = { healthy: 0.03, fog: 0.09 };
/**
 * Grain fainter than both of these, in grey levels and as a share of the level, does not show that a streak would.
 * Nine real cameras have at least 0.96 grey levels and 0.97%, and never both so low. Fog of strength 0.7 has 0.8 and 1%.
 */
const FAINT_GRAIN = { greys: 0.85, share: 0.011 };
/** Grain cannot be measured under more noise than this. */
const MOST_NOISE_FOR_GRAIN = 2.5;
/** This many consecutive layers must look alike before they become the baseline. */
const STEADY_LAYERS = 3;

/** Why nothing can be said about the bed from a frame. */
export interface QualityProblem {
  why: string;
  suggestion: string;
  /** Absent where nothing is measured: a frame repeats another, or it does not. */
  readings?: LimitReading[];
}

const UNFIT = {
  dark: { why: "the frame is too dark", suggestion: "Check the lamp and the camera." },
  overexposed: { why: "the frame is overexposed", suggestion: "Check the camera's exposure." },
  blank: { why: "the frame is blank", suggestion: "Check the camera and its cable." },
  frozen: { why: "the camera is frozen, and repeats an earlier frame", suggestion: "Restart the camera." },
  covered: {
    why: "the recoater or something else covers the bed",
    suggestion: "Check that the camera fires once the recoater has left the bed.",
  },
  blurred: { why: "the frame is blurred", suggestion: "Refocus the lens." },
  fogged: { why: "the frame is fogged", suggestion: "Clean the camera's window, and check the gas flow." },
} satisfies Record<string, QualityProblem>;

/** Tells whether the frames under one lamp are fit to judge, by themselves and by how that camera usually looks. */
export class FrameQuality {
  /** Of the last frame. Fog that was there from the start changes nothing, so only this tells of it. */
  isLowContrast = false;
  /** The last picture, and when it first came. */
  #latest: { checksum: number; moment: string } | undefined;
  /** The last fit frame, and how many layers running have looked like it. */
  #before: { statistics: FrameStatistics; layer: number; steady: number } | undefined;
  /**
   * The sharpest that this camera's frames have been for several layers running. Fog builds up slowly, so a comparison
   * with only the last few frames would miss it.
   */
  #usual: FrameStatistics | undefined;

  whyUnfit({ layer, phase, attempt }: Moment, bed: GreyImage): QualityProblem | undefined {
    const statistics = frameStatistics(bed);
    const isRepeat = this.#repeats(bed, `${layer} ${phase} ${attempt}`);
    const unfit = this.#diagnose(bed, statistics, isRepeat);
    const { noise, detail, level } = statistics;
    this.isLowContrast =
      noise >= LEAST_NOISE &&
      noise < MOST_NOISE_FOR_GRAIN &&
      detail < Math.min(FAINT_GRAIN.greys, FAINT_GRAIN.share * level);
    if (!unfit) this.#learn(statistics, layer);
    return unfit;
  }

  #repeats({ data }: GreyImage, moment: string): boolean {
    const checksum = crc32(data);
    if (checksum !== this.#latest?.checksum) this.#latest = { checksum, moment };
    return moment !== this.#latest.moment;
  }

  #diagnose(bed: GreyImage, statistics: FrameStatistics, isRepeat: boolean): QualityProblem | undefined {
    const { tiles, noise } = statistics;
    const dark = tiles.filter((grey) => grey < DARK.grey).length / tiles.length;
    if (dark > DARK.share) return byShare(UNFIT.dark, `Share below grey ${DARK.grey}`, dark, DARK.share);
    const bright = tiles.filter((grey) => grey >= SATURATED.grey).length / tiles.length;
    if (bright > SATURATED.share)
      return byShare(UNFIT.overexposed, `Share at grey ${SATURATED.grey} or more`, bright, SATURATED.share);
    const readings = [{ name: "Noise, in grey levels", value: noise, limit: LEAST_NOISE }];
    const isPhotograph = noise >= LEAST_NOISE;
    if (!isPhotograph && isFlat(bed)) return { ...UNFIT.blank, readings };
    // Noise-free rendered images can be identical, but a real sensor never repeats its noise, so a noisy repeat is a
    // frozen frame.
    if (isPhotograph && isRepeat) return UNFIT.frozen;
    const before = this.#before;
    const cover = findObstruction(
      statistics,
      before && before.steady >= STEADY_LAYERS ? before.statistics : undefined,
    );
    if (cover) return { ...UNFIT.covered, readings: [cover] };
    const faded = this.#usual && whyFaded(bed, statistics, this.#usual);
    return faded ?? (isPhotograph || hasSharpEdges(bed, 0) ? undefined : { ...UNFIT.blurred, readings });
  }

  #learn(statistics: FrameStatistics, layer: number): void {
    const before = this.#before;
    if (before?.layer === layer) return;
    const isAlike =
      before &&
      changeBetween(statistics, before.statistics) < CHANGE.healthy &&
      Math.abs(statistics.detail - before.statistics.detail) <= 0.08 * statistics.detail;
    const steady = isAlike ? before.steady + 1 : 1;
    this.#before = { statistics, layer, steady };
    if (!before || steady < STEADY_LAYERS) return;
    const usual = this.#usual;
    const isNewScene = !usual || changeBetween(statistics, usual) > CHANGE.fog;
    if (!isNewScene && statistics.detail <= usual.detail) return;
    const detail = freshDetail(statistics, before.statistics);
    if (isNewScene || detail > usual.detail) this.#usual = { ...statistics, detail };
  }
}

function byShare(unfit: QualityProblem, name: string, value: number, limit: number): QualityProblem {
  return { ...unfit, readings: [{ name, value, limit, unit: "%" }] };
}

function isFlat({ data }: GreyImage): boolean {
  for (let at = 1; at < data.length; at++) if (Math.abs(data[at] - data[0]) > FLAT) return false;
  return true;
}

/** Compares a frame's detail with the usual. A dim lamp takes light and detail alike, and fog takes more detail. */
function whyFaded(
  bed: GreyImage,
  statistics: FrameStatistics,
  usual: FrameStatistics,
): QualityProblem | undefined {
  if (usual.detail < LEAST_NOISE) return undefined;
  const kept = statistics.detail / usual.detail;
  if (kept >= DETAIL.fogged) return undefined;
  const gain = statistics.level / usual.level;
  const isSameLight =
    Math.abs(gain - 1) < 0.1 && !(statistics.spread < usual.spread / 2 && usual.spread > 0.015);
  const isSameScene = changeBetween(statistics, usual) < (isSameLight ? CHANGE.healthy : CHANGE.fog);
  if (!isSameScene && kept > DETAIL.gone) return undefined;
  if (gain < DARK.gain) return byShare(UNFIT.dark, "Share of the usual light", gain, DARK.gain);
  const limit = isSameLight ? DETAIL.blurred : Math.min(DETAIL.fogged, 0.8 * gain);
  if (kept >= limit || (isSameLight && hasSharpEdges(bed, statistics.noise))) return undefined;
  return byShare(isSameLight ? UNFIT.blurred : UNFIT.fogged, "Share of the usual grain", kept, limit);
}
