import { SURFACE_DEFECTS, toSpans } from "@bedtwin/scene";

export const POWDER = 128;
export const METAL = 235;
/** The grey in which a test draws each defect. */
export const GREY = Object.fromEntries(SURFACE_DEFECTS.map((kind, plane) => [kind, 40 + 10 * plane]));

/** Draws `[left, top, width, height, value]` boxes, in pixels, into an array. */
export function draw(pixels, width, boxes) {
  for (const [left, top, columns, rows, value] of boxes) {
    for (let row = top; row < top + rows; row++)
      pixels.fill(value, row * width + left, row * width + left + columns);
  }
  return pixels;
}

/** The powder's faint pattern is the same in every frame, and too smooth to be taken for a frozen camera's noise. */
export function bedOf({ width, height }, boxes) {
  const data = Uint8Array.from(
    { length: width * height },
    (_, pixel) => POWDER + (Math.floor(pixel / width) % 2) * 4,
  );
  const painted = boxes.map(([left, top, columns, rows, grey = METAL]) => [left, top, columns, rows, grey]);
  return { width, height, data: draw(data, width, painted) };
}

export function spansOf({ width, height }, boxes) {
  return toSpans(draw(new Uint16Array(width * height), width, boxes), width);
}

/** Reads back what `bedOf` drew, so that the logic after the network can be tested exactly. */
export const thresholdSegmenter = {
  name: "threshold",
  async segment({ width, height, data }, phase) {
    const cells = { columns: Math.ceil(width / 4), rows: Math.ceil(height / 4), cellPx: 4 };
    const defects = new Float32Array(SURFACE_DEFECTS.length * cells.columns * cells.rows);
    data.forEach((grey, pixel) => {
      const plane = (grey - 40) / 10;
      if (!(plane in SURFACE_DEFECTS)) return;
      defects[(plane * cells.rows + ((pixel / width) >> 2)) * cells.columns + ((pixel % width) >> 2)] =
        0.96875;
    });
    const melted = data.map((grey) => Number(phase === "exposure" && grey > 180));
    return { metal: toSpans(melted, width), cells, defects };
  },
};
