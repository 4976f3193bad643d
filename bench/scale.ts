// Whole commands at a usual size and at ten times that. Each may take eleven times as long.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { bedtwin, inScratch, saved, type Usage } from "./command.ts";
import { binaryStl, knot } from "./knot.ts";
import { squareMachine } from "./machine.ts";
import { type Row, row } from "./row.ts";

interface Case {
  name: string;
  /** The larger size, in words. */
  large: string;
  /** Writes the input of so many times the usual size, and gives the command. */
  prepare(times: number, folder: string): Promise<string[]> | string[];
  /** Whether it may take only a quarter more memory. */
  isLevel?: boolean;
}

const CASES: Case[] = [
  {
    name: "layers-run",
    large: "run, 3,000 layers of a small bed with a streak in each",
    isLevel: true,
    prepare: (times, folder) => ["run", saved(folder, "tall", tall(300 * times)), "--observe-only"],
  },
  {
    name: "layers-render",
    large: "render, the last of 30,000 layers of a small bed",
    isLevel: true,
    prepare(times, folder) {
      const layers = 3000 * times;
      return ["render", saved(folder, "tall", tall(layers)), `--layers=${layers}`, "--out=frames"];
    },
  },
  {
    name: "parts-run",
    large: "run, 20 layers of a plate of 200 parts",
    prepare: (times, folder) => ["run", saved(folder, "plate", plate(20 * times)), "--layers=20"],
  },
  {
    name: "parts-slice",
    large: "slice, all 750 layers of that plate",
    prepare: (times, folder) => ["slice", saved(folder, "plate", plate(20 * times))],
  },
  {
    name: "triangles-slice",
    large: "slice, every layer of an STL file of 5 million triangles",
    prepare(times, folder) {
      writeFileSync(join(folder, "knot.stl"), binaryStl(knot(1000 * times, 250)));
      return ["slice", "knot.stl"];
    },
  },
  {
    name: "camera-run",
    large: "run, 4 layers under a camera of 20 megapixels",
    prepare: (times, folder) => ["run", saved(folder, "sharp", photographed(2 * times)), "--layers=4"],
  },
  {
    name: "camera-inspect",
    large: "inspect, 8 frames of that camera",
    async prepare(times, folder) {
      const scenario = saved(folder, "sharp", photographed(2 * times));
      await bedtwin(["render", scenario, "--layers=1-8", "--view=raw", "--out=frames"], { folder });
      return ["inspect", "frames/exposure", "--bed-mm=250", "--recoat-axis=x"];
    },
  },
];

export async function benchScale(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { name, large, prepare, isLevel } of CASES) {
    const at = (times: number): Promise<Usage> =>
      inScratch(async (folder) => bedtwin(await prepare(times, folder), { folder, watch: isLevel }));
    const [usual, ten] = [await at(1), await at(10)];
    const peer = "itself at a tenth of the size";
    rows.push(
      row({
        name: `scale-${name}`,
        peer: `${peer}, 11 times`,
        target: 1,
        oursMs: ten.ms,
        peerMs: 11 * usual.ms,
        detail: `${large}; a tenth of the size takes ${(usual.ms / 1000).toFixed(1)} s`,
      }),
    );
    if (!isLevel) continue;
    const detail = `peak resident memory of all processes: ${ten.peakMb.toFixed(0)} MB, against ${usual.peakMb.toFixed(0)} MB`;
    rows.push({ name: `scale-${name}-memory`, peer, ratio: usual.peakMb / ten.peakMb, target: 0.8, detail });
  }
  return rows;
}

/** Its section changes in every layer. */
function tall(layers: number): object {
  return {
    layerUm: 20,
    machine: squareMachine({ bedMm: 32, gridPx: 96, cameraPx: [128, 128] }),
    parts: [{ shape: "cylinder", diameterMm: 20, topDiameterMm: 14, heightMm: layers / 50 }],
    faults: [{ kind: "streak", fromLayer: 10, atMm: 4, widthMm: 1.5 }],
  };
}

/** Cylinders, cones and turned boxes, left to be arranged. */
function plate(count: number): { parts: object[] } {
  const partAt = (at: number): object[] => [
    { shape: "cylinder", diameterMm: 9 + (at % 4), heightMm: 30 },
    { shape: "cylinder", diameterMm: 6, topDiameterMm: 11, heightMm: 23 + (at % 7) },
    { shape: "box", sizeMm: [8 + 0.3 * (at % 5), 6 + 0.3 * (at % 7), 30], rotateDeg: at },
  ];
  return { parts: Array.from({ length: count }, (_, at) => partAt(at)[at % 3]) };
}

/** The bed's grid is as much finer as the camera is. */
function photographed(megapixels: number): object {
  const heightPx = Math.round(Math.sqrt((megapixels * 1e6) / 1.5) / 2) * 2;
  const gridPx = Math.round(0.56 * heightPx);
  return {
    ...plate(30),
    machine: squareMachine({ bedMm: 250, gridPx, cameraPx: [1.5 * heightPx, heightPx] }),
  };
}
