import type { Calibration, Frame, Machine } from "@bedtwin/scene";
import { BOLT_INSET_MM } from "../camera/blemishes.ts";
import { CalibrationPhotos } from "../camera/calibration-photos.ts";
import { fileOf } from "./frame-file.ts";
import { OutputFolder } from "./output-folder.ts";

/** As many as the JSJ100 was calibrated with. */
const BOARDS = 20;

export interface CalibrationRendering {
  seed: number;
  /** The truth that calibrating from these photos should find. */
  calibration: Calibration;
  bedMm: [width: number, depth: number];
  holeInsetMm: number;
  boards: string[];
  plate: string;
}

/** Writes the photos that `bedtwin calibrate` needs: a dot board in many poses, and the bare plate. */
export async function renderCalibration(
  machine: Machine,
  seed: number,
  path: string,
): Promise<CalibrationRendering> {
  const folder = await OutputFolder.claim(path);
  await folder.clear();
  const photos = new CalibrationPhotos(machine, seed);
  const write = async (stem: string, frame: Frame): Promise<string> => {
    const { extension, bytes } = await fileOf(frame, machine);
    await folder.write(`${stem}.${extension}`, bytes);
    return `${stem}.${extension}`;
  };
  const boards: string[] = [];
  for (let number = 1; number <= BOARDS; number++) {
    boards.push(await write(`board-${String(number).padStart(2, "0")}`, photos.board(number)));
  }
  const rendering: CalibrationRendering = {
    seed,
    calibration: machine.camera,
    bedMm: [machine.bedMm[0], machine.bedMm[1]],
    holeInsetMm: BOLT_INSET_MM,
    boards,
    plate: await write("plate", photos.plate()),
  };
  await folder.finish(rendering);
  return rendering;
}
