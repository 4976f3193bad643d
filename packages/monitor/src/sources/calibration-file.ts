import {
  calibrationSchema,
  parseLeniently,
  DIRECTIONS,
  machineSchema,
  MAX_BED_MM,
  readDocument,
} from "@bedtwin/scene";
import { Document, visit } from "yaml";
import { z } from "zod";

const lengthMm = z.number().positive().max(MAX_BED_MM);
const fileSchema = calibrationSchema.extend({
  bedMm: z.tuple([lengthMm, lengthMm]).optional(),
  recoatDirection: z.enum(["x", "y", ...DIRECTIONS]).optional(),
});

/** With the width and depth of the bed within its corners, and the recoater's travel, as far as its file knows them. */
export type BedCalibration = z.output<typeof fileSchema>;

/** Reads what `bedtwin calibrate` wrote, or a machine profile. */
export function readCalibration(file: string): Promise<BedCalibration> {
  return readDocument(file, (data): BedCalibration => {
    if (!("camera" in Object(data))) return parseLeniently(fileSchema, data);
    const { camera, bedMm, recoater } = parseLeniently(machineSchema, data);
    return { ...camera, bedMm: [bedMm[0], bedMm[1]], recoatDirection: recoater.direction };
  });
}

/** Only YAML can hold the remarks. */
export function calibrationFileText(
  calibration: BedCalibration,
  format: "yaml" | "json",
  remarks: string[],
): string {
  if (format === "json") return `${JSON.stringify(calibration)}\n`;
  const document = new Document(calibration);
  document.commentBefore = remarks.map((remark) => ` ${remark}`).join("\n");
  visit(document, {
    Seq(_, list) {
      list.flow = true;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
