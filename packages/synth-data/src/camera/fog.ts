import type { Size } from "@bedtwin/scene";
import type { Fog } from "./condition.ts";

/** Of the light that fog scatters, this share comes back as an even veil, and the rest is lost. */
const VEIL = 0.6;

/** The share of the bed's light that passes straight through, at a place given as shares of the frame. */
export function clearShare(fogs: readonly Fog[], x: number, y: number): number {
  let clear = 1;
  for (const { density, centre } of fogs) {
    const distance = (x - centre[0]) ** 2 + (y - centre[1]) ** 2;
    clear *= 1 - density * (0.5 + 0.5 / (1 + 8 * distance));
  }
  return clear;
}

/** What is left of a contrast, and of the brightness, where `clear` of the light passes straight through. */
export function seenThrough(clear: number): { contrast: number; brightness: number } {
  const brightness = clear + VEIL * (1 - clear);
  return { contrast: clear / brightness, brightness };
}

/** Darkens a frame's light and washes out its contrast, in place. */
export function addFog(light: Uint16Array, { width, height }: Size, fogs: readonly Fog[]): void {
  if (fogs.length === 0) return;
  const veil = (VEIL * light.reduce((sum, value) => sum + value, 0)) / light.length;
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at++) {
      light[at] = veil + (light[at] - veil) * clearShare(fogs, column / width, row / height) + 0.5;
    }
  }
}
