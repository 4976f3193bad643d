import { z } from "zod";
import { between } from "./between.ts";

/** What the lens and the sensor do to the light that reaches them. */
export const sensorSchema = z.strictObject({
  blurMm: between(0, 2, 0, "Standard deviation of the lens's blur, on top of that of the pixels"),
  noise: between(0, 30, 1.4, "Standard deviation of the Gaussian noise, in grey levels"),
});
