import { z } from "zod";
import { boundedNumber } from "./bounded-number.ts";

/** The grey level at which a profile states its shot noise. */
const MID_GREY = 128;

/** What the lens and the sensor do to the light that reaches them. Grey levels run to 255 at any depth. */
export const sensorSchema = z
  .strictObject({
    blurMm: boundedNumber(0, 2, 0, "Standard deviation of the lens's blur, on top of that of the pixels"),
    noise: boundedNumber(0, 30, 1.4, "Standard deviation of the Gaussian read noise, in grey levels"),
    shotNoise: boundedNumber(
      0,
      20,
      0,
      "Standard deviation of the shot noise at grey level 128; its variance grows with the light",
    ),
    bits: z.literal([8, 12, 16]).default(8).describe("Bits in a pixel; 12 are sent in 16"),
    jpegQuality: z.int().min(1).max(100).optional().describe("Send JPEG of this quality, not raw pixels"),
  })
  .refine(({ bits, jpegQuality }) => bits === 8 || jpegQuality === undefined, {
    path: ["bits"],
    error: "JPEG holds 8 bits; leave out either bits or jpegQuality",
  });
export type SensorSpec = z.output<typeof sensorSchema>;

/** The standard deviation of read and shot noise together, at one grey level. */
export function sensorNoise({ noise, shotNoise }: SensorSpec, grey: number): number {
  return Math.sqrt(noise ** 2 + (shotNoise ** 2 * grey) / MID_GREY);
}
