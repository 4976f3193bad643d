import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** Writes the profile of a machine with an EOS's resolution and a ninth of its bed, whose builds take little time. */
export function writeSmallMachine(folder) {
  const file = join(folder, "small.json");
  const corners = [
    [10, 10],
    [250, 10],
    [250, 250],
    [10, 250],
  ];
  const machine = {
    name: "small",
    bedMm: [80, 80, 100],
    gridPx: 240,
    recoater: { direction: "-x" },
    gasFlow: "-y",
    camera: { widthPx: 260, heightPx: 260, corners, distortion: 0 },
  };
  writeFileSync(file, JSON.stringify(machine));
  return file;
}
