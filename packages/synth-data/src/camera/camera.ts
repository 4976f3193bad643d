import {
  bedToImage,
  type Frame,
  type GreyImage,
  gridOf,
  type Machine,
  measureSpans,
  NOTHING,
  rawMmPerPx,
  sensorNoise,
  type Spans,
  subtractSpans,
} from "@bedtwin/scene";
import { forEachRun } from "../bed/masks.ts";
import type { Surface } from "../bed/surface.ts";
import { Random } from "../random.ts";
import { offPowderMask } from "./chamber/chamber.ts";
import { applyShoulder } from "./shoulder.ts";
import { type CameraCondition, soundCamera } from "./condition.ts";
import { defocus } from "./defocus.ts";
import { addFog, clearShare, seenThrough } from "./fog.ts";
import { addGhosts } from "./ghosts.ts";
import { applyPartTones } from "./part-tones.ts";
import { addSootShadows, hasStains } from "./soot-shadows.ts";
import { paddedWidth } from "./lighting.ts";
import { hiddenBy, paintRecoater } from "./recoater.ts";
import { CameraRig, type LampSetting } from "./rig.ts";
import { type RowSource, Sensor, type Take } from "./sensor.ts";
import { SurfaceShader } from "./surface-shader.ts";
import { standsOut } from "./visibility.ts";

/**
 * Photographs a bed as a machine's camera would. A frame's pixels depend on the machine, the seed, the moment,
 * the camera's condition and the surface near them, and on nothing else.
 */
export class Camera {
  readonly #machine: Machine;
  readonly #seed: number;
  readonly #backgrounds: readonly GreyImage[];
  readonly #sensor: Sensor;
  #condition: CameraCondition;
  #rig: CameraRig;
  /** The last surface as a lens out of focus shows it, for each shot that has been asked about. */
  readonly #blurred = new Map<LampSetting, Uint8Array>();

  /** The last surface without its soot shadows and ghosts, which must not make a faint defect count as visible. */
  readonly #unstained = new Map<LampSetting, Uint8Array>();

  /** `backgrounds` are real frames of clean powder, of the camera's size. They bring their own light and grain. */
  constructor(machine: Machine, seed: number, backgrounds: readonly GreyImage[] = []) {
    this.#machine = machine;
    this.#seed = seed;
    this.#backgrounds = backgrounds;
    this.#sensor = new Sensor(machine, seed);
    this.#condition = soundCamera(machine);
    this.#rig = new CameraRig(machine, this.#condition);
  }

  /** One raw frame for each setting of the lamps. `metal` is what was melted last, by part, even if it is buried now. */
  photograph(surface: Surface, condition = soundCamera(this.#machine), metal: Spans = NOTHING): Frame[] {
    const { layer, phase, attempt, grid } = surface;
    if (rigKey(condition) !== rigKey(this.#condition)) this.#rig = new CameraRig(this.#machine, condition);
    this.#condition = condition;
    this.#blurred.clear();
    this.#unstained.clear();
    const { melt, sensor } = this.#machine.look;
    return this.#rig.shots.map((shot, index) => {
      new SurfaceShader(this.#machine, shot.beam, this.#seed, surface).paint(shot.reflectance);
      if (phase === "exposure") applyPartTones(shot.reflectance, metal, melt, this.#seed);
      for (const obstruction of condition.obstructions) paintRecoater(shot.reflectance, obstruction);
      shot.reflectance.blur(sensor.blurMm / grid.mmPerPx);
      this.#stain(shot, surface, metal);
      return this.#record({ layer, phase, attempt, lamp: index + 1 }, shot);
    });
  }

  /** Whether these pixels of the surface last photographed stand out enough to be found, under any lamp. */
  isVisible(all: Spans): boolean {
    const { obstructions, fogs, calibration } = this.#condition;
    const { powder, sensor, chamber } = this.#machine.look;
    const [widthMm, depthMm] = this.#machine.bedMm;
    const grid = gridOf(this.#machine);
    const onPowder = subtractSpans(all, offPowderMask(grid, this.#machine.bedMm, chamber));
    const spans = subtractSpans(onPowder, hiddenBy(obstructions));
    if (spans.length === 0) return false;
    const [xMm, yMm] = measureSpans(spans, grid).centroid;
    const place = new Float64Array(2);
    bedToImage(calibration)(xMm / widthMm, 1 - yMm / depthMm, place);
    const fog = seenThrough(
      clearShare(fogs, place[0] / calibration.widthPx, place[1] / calibration.heightPx),
    );
    return this.#rig.shots.some((shot) => {
      const grey = powder.grey * shot.power * fog.brightness;
      const noise = Math.hypot(powder.grain * fog.contrast, sensorNoise(sensor, grey) / grey);
      return standsOut(spans, { grid, values: this.#throughLens(shot), contrast: fog.contrast, noise });
    });
  }

  #stain(shot: LampSetting, surface: Surface, metal: Spans): void {
    const { look } = this.#machine;
    if (metal.length === 0 || !hasStains(look)) return;
    const { reflectance } = shot;
    const unstained = reflectance.values.slice();
    this.#unstained.set(shot, unstained);
    addSootShadows(reflectance, surface, metal, this.#machine, this.#seed);
    if (surface.phase === "recoat") addGhosts(reflectance, surface, metal, this.#machine, this.#seed);
    forEachRun(hiddenBy(this.#condition.obstructions), surface.grid.width, (first, end) =>
      reflectance.values.set(unstained.subarray(first, end), first),
    );
  }

  #record(take: Take, shot: LampSetting): Frame {
    const { fogs, defocusMm } = this.#condition;
    const background = this.#backgroundOf(take);
    const clean = background ? this.#rig.lightFrom(background, shot) : shot.light;
    const reflected: RowSource = (row) => {
      const light = this.#rig.reflect(clean, shot.reflectance, row);
      applyShoulder(light, clean, row * light.length, this.#machine.look);
      return light;
    };
    const blurPx = defocusMm / rawMmPerPx(this.#machine);
    // A background holds its own noise, and needs only as much again as a fault has dimmed or smoothed away.
    const kept = (shot.power * clearShare(fogs, 0.5, 0.5)) / Math.max(1, 2 * Math.sqrt(Math.PI) * blurPx);
    const noise = background ? Math.sqrt(Math.max(0, 1 - kept ** 2)) : 1;
    if (fogs.length === 0 && blurPx === 0) {
      return this.#sensor.record(take, reflected, { grain: background ? 0 : 1, noise });
    }

    const size = { width: paddedWidth(this.#machine.camera.widthPx), height: this.#machine.camera.heightPx };
    const light = new Uint16Array(size.width * size.height);
    for (let row = 0; row < size.height; row++) light.set(reflected(row), row * size.width);
    if (!background) this.#sensor.addGrain(take, light);
    addFog(light, size, fogs);
    defocus(light, size, blurPx);
    return this.#sensor.record(take, (row) => light.subarray(row * size.width, (row + 1) * size.width), {
      grain: 0,
      noise,
    });
  }

  /** Each stroke takes the next one, from a start that the seed chooses. */
  #backgroundOf({ layer, attempt }: Take): GreyImage | undefined {
    const { length } = this.#backgrounds;
    if (length === 0) return undefined;
    const start = new Random(this.#seed, "background").integer(0, length - 1);
    return this.#backgrounds[(start + layer + attempt) % length];
  }

  #throughLens(shot: LampSetting): Uint8Array {
    const { grid } = shot.reflectance;
    const values = this.#unstained.get(shot) ?? shot.reflectance.values;
    if (this.#condition.defocusMm === 0) return values;
    if (!this.#blurred.has(shot)) {
      this.#blurred.set(shot, values.slice());
      defocus(this.#blurred.get(shot)!, grid, this.#condition.defocusMm / grid.mmPerPx);
    }
    return this.#blurred.get(shot)!;
  }
}

function rigKey({ calibration, lampPower }: CameraCondition): string {
  return [calibration.corners, lampPower].join();
}
