import { type Calibration, calibrationSchema, conform, machineSchema, readDocument } from "@bedtwin/scene";
import { Document, visit } from "yaml";

/** Reads what `bedtwin calibrate` wrote, or the camera of a machine profile. */
export function readCalibration(file: string): Promise<Calibration> {
  return readDocument(file, (data) =>
    "camera" in Object(data) ? conform(machineSchema, data).camera : conform(calibrationSchema, data ?? {}),
  );
}

/** The fields are those of a machine profile's `camera`. Only YAML can hold the remarks. */
export function calibrationText(
  calibration: Calibration,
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
