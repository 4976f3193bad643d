import type { Look, Machine } from "@bedtwin/scene";
import type { Random } from "@bedtwin/synth-data";

/** Draws a value that a scenario file can hold in a few digits. */
type Between = (low: number, high: number) => number;

/** Ways in which one machine differs from the next of its model, or from itself on another day. */
const CHANGES = {
  stock() {},
  dim({ powder, light }, between) {
    powder.grey = between(55, 85);
    light.vignette = between(0.3, 0.45);
  },
  bright({ powder }, between) {
    powder.grey = between(160, 190);
  },
  "side-lit"({ light }, between) {
    const azimuthDeg = between(60, 120);
    light.lamps = [azimuthDeg, azimuthDeg + 150].map((towards) => ({
      azimuthDeg: towards,
      elevationDeg: between(15, 35),
      falloff: between(0.2, 0.6),
    }));
  },
  "dull-metal"({ melt }, between) {
    Object.assign(melt, { brightness: between(1.2, 1.35), matte: between(0.6, 0.7) });
  },
  "dark-metal"({ melt }, between) {
    Object.assign(melt, { brightness: between(0.55, 0.75), matte: between(0.6, 0.8), stripes: 0.2 });
  },
  "coarse-powder"({ powder }, between) {
    Object.assign(powder, { grain: between(0.03, 0.045), grainMm: between(0.22, 0.32) });
  },
  "dirty-window"({ chamber, light, sensor }, between) {
    Object.assign(chamber, {
      dirt: Math.round(between(5, 12)),
      glare: 1,
      pattern: Math.round(between(10, 999)),
    });
    light.laserGlow = between(0.02, 0.08);
    sensor.blurMm = between(0.1, 0.2);
  },
} satisfies Record<string, (look: Look, between: Between) => void>;

export type LookName = keyof typeof CHANGES;
export const LOOKS = Object.keys(CHANGES) as LookName[];

/** The machine with that look, and with its sensor's noise multiplied by `noise`. */
export function withLook(machine: Machine, name: LookName, noise: number, random: Random): Machine {
  const short = (value: number): number => Number(value.toPrecision(3));
  const look = structuredClone(machine.look);
  CHANGES[name](look, (low, high) => short(random.between(low, high)));
  if (noise !== 1) {
    look.sensor.noise = short(Math.min(30, noise * look.sensor.noise));
    look.sensor.shotNoise = short(Math.min(20, noise * look.sensor.shotNoise));
  }
  return { ...machine, look };
}
