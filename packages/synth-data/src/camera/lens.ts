import { type Calibration, cameraView, type Grid, Resampler } from "@bedtwin/scene";
import { asWords, Kernel, rounded } from "./kernel.ts";
import { paddedWidth } from "./lighting.ts";
import { POWDER, type Reflectance } from "./reflectance.ts";

/** Gives a row of light, in the units of a light field. The array may be reused. */
export type RowSource = (row: number) => Uint16Array;

const { RUN, PIXEL } = Resampler;

/** For x or y: where a run's first four pixels lie on the bed, and the step to the next four. */
const startRun = (axis: string, offset: number): string => `
  (local.set $${axis} (v128.load32_splat offset=${offset} (local.get $knot)))
  (local.set $step_${axis} (i32x4.shr_s
    (i32x4.sub (v128.load32_splat offset=${offset + 8} (local.get $knot)) (local.get $${axis}))
    (i32.const ${Math.log2(RUN)})))
  (local.set $${axis} (i32x4.add
    (local.get $${axis})
    (i32x4.mul (local.get $step_${axis}) (v128.const i32x4 0 1 2 3))))
  (local.set $step_${axis} (i32x4.shl (local.get $step_${axis}) (i32.const 2)))`;

/** Keeps four positions on the bed, and steps on. */
const advance = (axis: string): string => `
  (local.set $inside_${axis} (i32x4.min_s
    (i32x4.max_s (local.get $${axis}) (v128.const i32x4 0 0 0 0))
    (i32x4.splat (local.get $last_${axis}))))
  (local.set $${axis} (i32x4.add (local.get $${axis}) (local.get $step_${axis})))`;

/** Fetches the two pixels above and the two below one position. */
const gather = (lane: number): string => `
  (local.set $at (i32x4.extract_lane ${lane} (local.get $addresses)))
  (local.set $top (v128.load16_lane ${lane} (local.get $at) (local.get $top)))
  (local.set $bottom (v128.load16_lane ${lane} (i32.add (local.get $at) (local.get $width)) (local.get $bottom)))`;

/** How far four positions lie past a pixel, in 128ths. */
const fraction = (axis: string): string =>
  `(v128.and (i32x4.shr_u (local.get $inside_${axis}) (i32.const 9)) (i32x4.splat (i32.const 127)))`;

/** Mixes pairs of 16-bit numbers by such a fraction. */
const mix = (pairs: string, share: string): string => `
  (i32x4.dot_i16x8_s ${pairs} (v128.or
    (i32x4.sub (i32x4.splat (i32.const 128)) ${share})
    (i32x4.shl ${share} (i32.const 16))))`;

const mixAcross = (row: string): string =>
  mix(`(i16x8.extend_low_i8x16_u (local.get $${row}))`, fraction("x"));

/** Multiplies one row of light by the reflectance that it sees, bilinearly, skipping runs of clean powder. */
const kernel = new Kernel(`
  (param $light i32) (param $knot i32) (param $tile i32) (param $runs i32) (param $touched i32)
  (param $values i32) (param $width i32) (param $last_x i32) (param $last_y i32)
  (local $at i32) (local $pixel i32) (local $addresses v128) (local $top v128) (local $bottom v128)
  (local $x v128) (local $y v128) (local $step_x v128) (local $step_y v128)
  (local $inside_x v128) (local $inside_y v128) (local $seen v128)
  (loop $each_run
    (block $clean
      (br_if $clean (i32.lt_s (i32.load (local.get $tile)) (i32.const 0)))
      (br_if $clean (i32.eqz (i32.load8_u (i32.add (local.get $touched) (i32.load (local.get $tile))))))
      ${startRun("x", 0)}
      ${startRun("y", 4)}
      (local.set $pixel (local.get $light))
      (loop $each_four
        ${advance("x")}
        ${advance("y")}
        (local.set $addresses (i32x4.add
          (i32x4.mul (i32x4.shr_u (local.get $inside_y) (i32.const 16)) (i32x4.splat (local.get $width)))
          (i32x4.add (i32x4.shr_u (local.get $inside_x) (i32.const 16)) (i32x4.splat (local.get $values)))))
        (local.set $top (local.tee $bottom (v128.const i32x4 0 0 0 0)))
        ${[0, 1, 2, 3].map(gather).join("")}
        (local.set $seen ${mix(`(v128.or ${mixAcross("top")} (i32x4.shl ${mixAcross("bottom")} (i32.const 16)))`, fraction("y"))})
        (local.set $seen ${rounded(`(f32x4.mul
          (f32x4.convert_i32x4_s (v128.load16x4_u (local.get $pixel)))
          (f32x4.mul (f32x4.convert_i32x4_s (local.get $seen)) (f32x4.splat (f32.const ${1 / (POWDER * 128 * 128)}))))`)})
        (v128.store64_lane 0 (local.get $pixel) (i16x8.narrow_i32x4_u (local.get $seen) (local.get $seen)))
        (br_if $each_four (i32.lt_u
          (local.tee $pixel (i32.add (local.get $pixel) (i32.const 8)))
          (i32.add (local.get $light) (i32.const ${2 * RUN}))))))
    (local.set $light (i32.add (local.get $light) (i32.const ${2 * RUN})))
    (local.set $knot (i32.add (local.get $knot) (i32.const 8)))
    (local.set $tile (i32.add (local.get $tile) (i32.const 4)))
    (br_if $each_run (local.tee $runs (i32.sub (local.get $runs) (i32.const 1)))))`);

/** Draws the bed into the raw, oblique frame. */
export class Lens {
  /** A {@link Reflectance} must count this much round each disturbed pixel as touched. */
  readonly reachPx: number;
  readonly #stride: number;
  readonly #view: Resampler;
  readonly #tilesOfRuns: Int32Array;

  /** Whatever reaches the bed's edge, such as a streak, runs on over `apronPx` beyond it. */
  constructor(calibration: Calibration, grid: Grid, tilePx: number, apronPx: number) {
    this.#stride = paddedWidth(calibration.widthPx);
    this.#view = cameraView(calibration, grid);
    ({ tiles: this.#tilesOfRuns, reachPx: this.reachPx } = this.#view.tilesOfRuns(tilePx, apronPx));
  }

  /** The light that arrives from a bed, given that from a clean one. Read it before any lens looks again. */
  look(clean: Uint16Array, { values, touched, grid }: Reflectance): RowSource {
    const { knots, runsPerRow: runs } = this.#view;
    const stride = this.#stride;
    const memory = kernel.load({ light: 2 * stride, knots, tiles: this.#tilesOfRuns, touched, values });
    const light = asWords(memory.light);
    const [lastX, lastY] = [grid.width, grid.height].map((side) => (side - 1) * PIXEL - 1);
    return (row) => {
      light.set(clean.subarray(row * stride, (row + 1) * stride));
      kernel.run(
        light.byteOffset,
        memory.knots.byteOffset + 8 * row * (runs + 1),
        memory.tiles.byteOffset + 4 * row * runs,
        runs,
        memory.touched.byteOffset,
        memory.values.byteOffset,
        grid.width,
        lastX,
        lastY,
      );
      return light;
    };
  }
}
