import { linkSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { proposeSetup } from "@bedtwin/monitor/setup";
import { readGreyImage } from "@bedtwin/scene";
import { bedtwin, inScratch, saved } from "./command.ts";
import { elapsedMs, interleavedMs, type Row, row } from "./row.ts";

const ROUNDS = 3;
/** So many frames are drawn, and the folder has each under several names. */
const DRAWN = 5;
/** `setup` looks at about this many, however many there are. */
const LOOKED_AT = 12;

const CASES = [
  { size: "", machine: "eos-m290", frames: 100, what: "100 frames of 1.3 megapixels" },
  { size: "-large", machine: "jsj100", frames: 1000, what: "1,000 frames of 6.4 megapixels" },
];

/** No other program proposes a bed's corners, axis and phase, so the baseline is to read the frames that it looks at. */
export async function benchSetup(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { size, machine, frames, what } of CASES) {
    const [commandMs, libraryMs, peerMs] = await inScratch(async (folder) => {
      const files = await writeFrames(folder, machine, frames);
      const read = async (): Promise<void> => {
        for (const file of files.slice(0, LOOKED_AT)) await readGreyImage(file);
      };
      return interleavedMs(
        ROUNDS,
        async () => (await bedtwin(["setup", "job", "--json"], { folder })).ms,
        () => elapsedMs(() => proposeSetup(join(folder, "job"))),
        () => elapsedMs(read),
      );
    });
    const baseline = { peer: `only decoding ${LOOKED_AT} frames`, peerMs, target: null };
    rows.push(
      row({
        name: `setup${size}`,
        ...baseline,
        oursMs: commandMs,
        detail: `the whole of setup --json, for ${what} whose phase is not stated`,
      }),
      row({
        name: `setup${size}-library`,
        ...baseline,
        oursMs: libraryMs,
        detail: "proposeSetup() for the same",
      }),
    );
  }
  return rows;
}

async function writeFrames(folder: string, machine: string, count: number): Promise<string[]> {
  const parts = Array.from({ length: 9 }, () => ({ shape: "cylinder", diameterMm: 25, heightMm: 5 }));
  const scenario = saved(folder, "plate", { machine, parts });
  await bedtwin(["render", scenario, `--layers=1-${DRAWN}`, "--view=raw", "--out=drawn"], { folder });
  const drawn = join(folder, "drawn", "exposure");
  const names = readdirSync(drawn);
  mkdirSync(join(folder, "job"));
  return Array.from({ length: count }, (_, at) => {
    const file = join(folder, "job", `layer-${at + 1}.png`);
    linkSync(join(drawn, names[at % names.length]), file);
    return file;
  });
}
