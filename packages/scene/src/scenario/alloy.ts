import { z } from "zod";

export const alloySchema = z.strictObject({
  name: z.string().min(1).max(200).default("own alloy").describe("Shown in results"),
  strain: z
    .number()
    .min(-0.05)
    .negative()
    .describe("The inherent strain in a layer's plane, for voxels of 0.5 mm. `bedtwin fit-strain` finds it"),
  youngGPa: z.number().min(10).max(1000).default(205).describe("Young's modulus"),
  poisson: z.number().min(0).max(0.42).default(0.31).describe("Poisson's ratio"),
  densityGPerCm3: z.number().min(1).max(25).default(8.44).describe("Of the solid metal"),
});

/** A metal as one machine builds it, with one set of laser parameters. */
export type Alloy = z.output<typeof alloySchema>;

/** Each strain is fitted to the bridge of NIST's AM-Bench 2018-01, which was built on an EOS M270. */
export const ALLOYS: Readonly<Record<string, Alloy>> = {
  IN625: { name: "IN625", strain: -0.00441, youngGPa: 205, poisson: 0.31, densityGPerCm3: 8.44 },
  "15-5 PH": { name: "15-5 PH", strain: -0.00415, youngGPa: 196, poisson: 0.27, densityGPerCm3: 7.8 },
};

/** The alloy that a scenario's or a plan's `material` stands for. */
export function alloyOf(material: string | Alloy = "IN625"): Alloy {
  return typeof material === "string" ? ALLOYS[material] : material;
}
