import { cameraView, type Frame, gridOf, type Machine, Resampler, type Spans } from "@bedtwin/scene";
import type { Surface } from "../bed/surface.ts";
import { type Beam, beamOf, lightField, paddedWidth } from "./lighting.ts";
import { POWDER, Reflectance } from "./reflectance.ts";
import { Sensor, WHITEST } from "./sensor.ts";
import { SurfaceShader } from "./surface-shader.ts";
import { standsOut } from "./visibility.ts";

const TILE_PX = 8;

/** One setting of the lamps, and the bed as it last looked under it. */
interface Shot {
  beam: Beam;
  light: Uint16Array;
  reflectance: Reflectance;
}

/**
 * Photographs a bed as a machine's camera would. A frame's pixels depend on the machine, the seed, the moment
 * and the surface near them, and on nothing else.
 */
export class Camera {
  readonly #machine: Machine;
  readonly #seed: number;
  readonly #shots: Shot[];
  readonly #blurPx: number;
  readonly #lens: Resampler;
  readonly #sensor: Sensor;
  readonly #tilesOfRuns: Int32Array;
  /** One row of the frame: the reflectance that it sees, and the light that comes back. */
  readonly #seen: Uint8Array;
  readonly #arriving: Uint16Array;
  readonly #arrivingPairs: Int32Array;

  constructor(machine: Machine, seed: number) {
    const { camera, look } = machine;
    const grid = gridOf(machine);
    this.#machine = machine;
    this.#seed = seed;
    this.#blurPx = look.sensor.blurMm / grid.mmPerPx;
    this.#lens = cameraView(camera, grid);
    // Streaks and stale powder run on over the apron.
    const { tiles, reachPx } = this.#lens.tilesOfRuns(TILE_PX, look.chamber.apronMm / grid.mmPerPx);
    this.#tilesOfRuns = tiles;
    this.#sensor = new Sensor(machine, seed);
    this.#seen = new Uint8Array(camera.widthPx);
    this.#arriving = new Uint16Array(paddedWidth(camera.widthPx));
    this.#arrivingPairs = new Int32Array(this.#arriving.buffer);
    const marginPx = reachPx + Math.ceil(3 * this.#blurPx);
    const { lamps, framePerLamp } = look.light;
    this.#shots = (framePerLamp ? lamps.map((lamp) => [lamp]) : [lamps]).map((lit) => ({
      beam: beamOf(lit),
      light: lightField(machine, lit),
      reflectance: new Reflectance(grid, TILE_PX, marginPx),
    }));
  }

  /** One raw frame for each setting of the lamps. */
  photograph(surface: Surface): Frame[] {
    const { layer, phase, attempt } = surface;
    return this.#shots.map((shot, index) => {
      new SurfaceShader(this.#machine, shot.beam, this.#seed, surface).paint(shot.reflectance);
      shot.reflectance.blur(this.#blurPx);
      const image = this.#sensor.record(surface, index + 1, (row) => this.#reflect(shot, row));
      return { layer, phase, attempt, lamp: index + 1, image };
    });
  }

  /** Whether these pixels of the surface last photographed stand out enough to be found, under any lamp. */
  isVisible(spans: Spans): boolean {
    return this.#shots.some(({ reflectance }) => standsOut(spans, reflectance, this.#machine.look));
  }

  /** The light that arrives in one row of the frame. */
  #reflect({ light, reflectance: { touched, values } }: Shot, row: number): Int32Array {
    const seen = this.#seen;
    const arriving = this.#arriving;
    const tiles = this.#tilesOfRuns;
    const runs = this.#lens.runsPerRow;
    const width = arriving.length;
    arriving.set(light.subarray(row * width, (row + 1) * width));
    for (let run = 0; run < runs; run++) {
      const first = run;
      while (run < runs && tiles[row * runs + run] >= 0 && touched[tiles[row * runs + run]] === 1) run++;
      if (run === first) continue;

      this.#lens.resampleRuns(values, row, first, run, seen, 0);
      const end = Math.min(seen.length, run * Resampler.RUN);
      for (let column = first * Resampler.RUN; column < end; column++) {
        arriving[column] = Math.min(WHITEST, ((arriving[column] * seen[column]) / POWDER) | 0);
      }
    }
    return this.#arrivingPairs;
  }
}
