import { connectedRegions, splitSpans } from "@bedtwin/scene";
import { stringify } from "yaml";
import { CLASSES } from "../sample.ts";
import { type Format, imageFile, linkImage, splitsOf } from "./format.ts";
import { polygonOf } from "./polygon.ts";

/** YOLO has no class for the background. */
const NAMES = CLASSES.slice(1);

/** It has no way to ignore a region either, so defects that are too faint to see are left out. */
export const yolo: Format = {
  layout: {
    "data.yaml": "For `yolo segment train`",
    "labels/SPLIT/NAME.txt":
      "YOLO polygons, one for each connected region of a visible object, with its holes",
    "boxes/data.yaml": "For `yolo detect train`",
    "boxes/labels/SPLIT/NAME.txt": "YOLO boxes, one for each visible object",
    "boxes/images/SPLIT/NAME.png": "The frames again, as hard links",
  },
  packed: false,
  bytes: (pixels) => 60 * Math.sqrt(pixels),
  open: (out) => ({
    async add(sample) {
      const { name, split, width, height, objects, masks } = sample;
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
      await out.write(`labels/${split}/${name}.txt`, polygons);
      await out.write(`boxes/labels/${split}/${name}.txt`, boxes);
      // Ultralytics finds labels only beside the images' folder.
      await linkImage(out, sample, `boxes/${imageFile(sample)}`);
    },
  }),
  async merge(entries, out) {
    const folders = Object.fromEntries(splitsOf(entries).map((split) => [split, `images/${split}`]));
    // Without a `path`, ultralytics looks beside this file, so the folder can be moved.
    const text = stringify({ ...folders, nc: NAMES.length, names: NAMES });
    for (const file of ["data.yaml", "boxes/data.yaml"]) await out.write(file, text);
  },
};
