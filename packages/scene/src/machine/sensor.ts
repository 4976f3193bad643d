import { z } from "zod";
import { between } from "./between.ts";

/** The grey level at which a profile states its shot noise. */
const MID_GREY = 128;

/** What the lens and the sensor do to the light that reaches them. Grey levels run to 255 at any depth. */
export const sensorSchema = z.strictObject({
  blurMm: between(0, 2, 0, "Standard deviation of the lens's blur, on top of that of the pixels"),
  noise: between(0, 30, 1.4, "Standard deviation of the Gaussian read noise, in grey levels"),
  shotNoise: between(
    0,
    20,
    0,
    "Standard deviation of the shot noise at grey level 128; its variance grows with the light",
  ),
});
export type SensorSpec = z.output<typeof sensorSchema>;

/** The standard deviation of read and shot noise together, at one grey level. */
export function sensorNoise({ noise, shotNoise }: SensorSpec, grey: number): number {
  return Math.sqrt(noise ** 2 + (shotNoise ** 2 * grey) / MID_GREY);
}
