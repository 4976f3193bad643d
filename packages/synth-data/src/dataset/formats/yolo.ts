import { connectedRegions, splitSpans } from "@bedtwin/scene";
import { stringify } from "yaml";
import { CLASSES } from "../sample.ts";
import type { Format } from "./format.ts";
import { polygonOf } from "./polygon.ts";

/** YOLO has no class for the background. */
const NAMES = CLASSES.slice(1);

/** It has no way to ignore a region either, so defects that are too faint to see are left out. */
export const yolo: Format = {
  layout: {
    "data.yaml": "For ultralytics, to detect or to segment",
    "labels/SPLIT/NAME.txt":
      "YOLO polygons, one for each connected region of a visible object, with its holes",
    "boxes/SPLIT/NAME.txt": "YOLO boxes, one for each visible object",
  },
  packed: false,
  bytes: (pixels) => 60 * Math.sqrt(pixels),
  open: (out) => ({
    async add({ name, split, width, height, objects, masks }) {
      const instances = splitSpans(masks.instances);
      // Enough to place a point within a twentieth of a pixel.
      const digits = String(Math.max(width, height)).length + 1;
      const line = (kind: number, points: number[]): string =>
        `${kind} ${points.map((px, at) => (px / (at % 2 ? height : width)).toFixed(digits)).join(" ")}\n`;
      let [polygons, boxes] = ["", ""];
      for (const object of objects.filter(({ visible }) => visible)) {
        const kind = NAMES.indexOf(object.class);
        const [left, top, across, down] = object.box;
        boxes += line(kind, [left + across / 2, top + down / 2, across, down]);
        for (const region of connectedRegions(instances.get(object.id)!))
          polygons += line(kind, polygonOf(region));
      }
      await Promise.all([
        out.write(`labels/${split}/${name}.txt`, polygons),
        out.write(`boxes/${split}/${name}.txt`, boxes),
      ]);
    },
  }),
  async merge(entries, out) {
    const folders: Record<string, string> = {};
    for (const [{ split }] of entries) folders[split] = `images/${split}`;
    // Without a `path`, ultralytics looks beside this file, so the folder can be moved.
    await out.write("data.yaml", stringify({ ...folders, nc: NAMES.length, names: NAMES }));
  },
};
