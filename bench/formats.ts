// Reading a geometry file and measuring every layer, at a usual size and at ten times that.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { modelStack, readModel } from "@bedtwin/scene";
import { bedtwin, inScratch } from "./command.ts";
import type { BenchedFormat } from "./formats/format.ts";
import { ilt } from "./formats/ilt.ts";
import { lattice } from "./formats/lattice.ts";
import { step } from "./formats/step.ts";
import { elapsedMs, interleavedMs, type Row, row } from "./row.ts";

/** For the usual size. The large files are read once each way. */
const ROUNDS = 3;

export async function benchFormats(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const format of [ilt, lattice, step])
    rows.push(...(await inScratch((folder) => compare(format, folder))));
  return rows;
}

async function compare(format: BenchedFormat, folder: string): Promise<Row[]> {
  const [usual, large] = [1, 10].map((times) => {
    const path = join(folder, `${times}.${format.extension}`);
    writeFileSync(path, format.write(times));
    return path;
  });
  let found: [heightsMm: number[], areasMm2: number[]];
  const inLibrary = (path: string): Promise<number> => {
    // A STEP file that has not changed would be remembered.
    if (format === step) appendFileSync(path, "\n");
    return elapsedMs(async () => {
      const { heightsMm, measure } = modelStack(await readModel(path));
      found = [heightsMm, heightsMm.map((zMm) => measure(zMm).areaMm2)];
    });
  };
  const asCommand = async (path: string): Promise<number> => (await bedtwin(["slice", path, "--json"])).ms;
  const [libraryMs, commandMs, peerMs] = await interleavedMs(
    ROUNDS,
    () => inLibrary(usual),
    () => asCommand(usual),
    () => format.peerMs(usual, ...found),
  );
  const name = `format-${format.name}`;
  const beside = { peer: format.peer, peerMs, target: null };
  const tenTimes = (way: string, oursMs: number, usualMs: number): Row =>
    row({
      name: `${name}-large${way}`,
      peer: "itself at a tenth of the size, 11 times",
      target: 1,
      oursMs,
      peerMs: 11 * usualMs,
      detail: "the same at ten times the size",
    });
  return [
    row({ name, ...beside, oursMs: commandMs, detail: `the whole of slice --json, for ${format.usual}` }),
    tenTimes("", await asCommand(large), commandMs),
    row({
      name: `${name}-library`,
      ...beside,
      oursMs: libraryMs,
      detail: "readModel() and every layer's area, for the same",
    }),
    tenTimes("-library", await inLibrary(large), libraryMs),
  ];
}
