// What a Common Layer Interface file draws at each height, before it is known which lines are outlines.
import { checkLimit } from "../../limits.ts";
import { NumberList } from "../../number-list.ts";
import type { Bounds } from "../../solid.ts";
import { broken, checkCoordinates } from "../errors.ts";
import { asciiCommands, binaryCommands, readHeader } from "./commands.ts";
import { type Contour, contourSection, OPEN } from "./contours.ts";
import { linesOutside } from "./lines-outside.ts";

/** One height of a drawing. Both lists are flat, since a full plate has too many entries to keep as objects. */
class DrawnLayer {
  /** Hatches, and the pieces of open polylines: x0, y0, x1 and y1 of each. */
  readonly lines = new NumberList();
  /** Closed polylines, each as its direction, its length and its numbers. */
  readonly #contours = new NumberList();

  addContour({ direction, points }: Contour): void {
    this.#contours.push(direction);
    this.#contours.push(points.length);
    this.#contours.pushAll(points);
  }

  contours(): Contour[] {
    const packed = this.#contours.view();
    const contours: Contour[] = [];
    for (let at = 0; at < packed.length; at += 2 + packed[at + 1])
      contours.push({ direction: packed[at], points: packed.subarray(at + 2, at + 2 + packed[at + 1]) });
    return contours;
  }
}

export class Drawing {
  /** By height. Parts that are written one after another come back to the same heights. */
  readonly layers = new Map<number, DrawnLayer>();
  /** Of all that is drawn, at the heights written for it. */
  readonly boundsMm: Bounds = [
    [Infinity, Infinity, Infinity],
    [-Infinity, -Infinity, -Infinity],
  ];
  hasContours = false;
  #pointCount = 0;

  /** Adds a file. Fill is most of one, so lines within a contour of their layer are dropped on the way. */
  add(bytes: Buffer): this {
    const header = readHeader(bytes);
    const lines = new NumberList();
    const contours: Contour[] = [];
    let zMm: number | undefined;
    const endLayer = (): void => {
      if (zMm === undefined) return;
      const layer = this.layers.get(zMm)!;
      const kept = lines.length > 0 ? linesOutside(lines.view(), contourSection(contours)) : lines.view();
      this.#count(kept.length / 2);
      layer.lines.pushAll(kept);
      for (const contour of contours) layer.addContour(contour);
      lines.length = contours.length = 0;
    };
    for (const command of (header.binary ? binaryCommands : asciiCommands)(bytes, header)) {
      if (command.kind === "layer") {
        endLayer();
        // To the nanometre, which undoes the rounding of a product such as 3 × 0.1.
        zMm = Math.round(command.zMm * 1e6) / 1e6;
        checkCoordinates("the height of a layer", zMm);
        if (!this.layers.has(zMm)) checkLimit("layers", this.layers.set(zMm, new DrawnLayer()).size);
        continue;
      }
      if (zMm === undefined) throw broken("it draws before its first layer");
      const { points } = command;
      if (points.length === 0) continue;
      this.#reach(points, zMm);
      if (command.kind === "hatches") lines.pushAll(points);
      else if (command.direction === OPEN)
        for (let at = 0; at + 2 < points.length; at += 2) lines.pushAll(points.subarray(at, at + 4));
      else {
        this.#count(points.length / 2);
        this.hasContours = true;
        contours.push(command);
      }
      checkLimit("points of contours", lines.length / 2);
    }
    endLayer();
    return this;
  }

  #count(points: number): void {
    checkLimit("points of contours", (this.#pointCount += points));
  }

  #reach(points: Float64Array, zMm: number): void {
    const [min, max] = this.boundsMm;
    for (let at = 0; at < points.length; at++) {
      min[at & 1] = Math.min(min[at & 1], points[at]);
      max[at & 1] = Math.max(max[at & 1], points[at]);
    }
    min[2] = Math.min(min[2], zMm);
    max[2] = Math.max(max[2], zMm);
    checkCoordinates("a coordinate of a point", min[0], min[1], max[0], max[1]);
  }
}
