import type { Grid } from "../../grid.ts";
import { type Spans, SpanWriter } from "../../masks/spans.ts";
import { scratchBuffer } from "../scratch-buffer.ts";
import type { Section } from "../solid.ts";

const rowMemory = scratchBuffer(Int32Array);
const endMemory = scratchBuffer(Int32Array);
const crossingMemory = scratchBuffer(Int32Array);

/** The pixels whose centres lie inside a section, which is in bed millimetres. */
export function rasterise(section: Section, grid: Grid, value: number): Spans {
  const { width, height } = grid;
  const pxPerMm = 1 / grid.mmPerPx;

  // For each end of each edge, the first row whose centre is not behind it.
  const rows = rowMemory(section.length / 2);
  let firstRow = height;
  let endRow = 0;
  for (let point = 0; point < section.length / 2; point++) {
    const row = Math.min(height, Math.max(0, Math.ceil(height - 0.5 - section[2 * point + 1] * pxPerMm))) | 0;
    rows[point] = row;
    if (row < firstRow) firstRow = row;
    if (row > endRow) endRow = row;
  }
  if (endRow <= firstRow) return new Uint16Array();

  const ends = endMemory(height + 1).fill(0, firstRow, endRow + 1);
  for (let point = 0; point < section.length / 2; point += 2) {
    ends[Math.min(rows[point], rows[point + 1])]++;
    ends[Math.max(rows[point], rows[point + 1])]--;
  }
  let total = 0;
  for (let row = firstRow, inRow = 0; row < endRow; row++) {
    inRow += ends[row];
    ends[row] = total;
    total += inRow;
  }

  // A crossing is twice its column, plus 1 where the edge runs to the front.
  const crossings = crossingMemory(total);
  for (let point = 0; point < section.length / 2; point += 2) {
    if (rows[point] === rows[point + 1]) continue;
    const forwards = rows[point] < rows[point + 1] ? 1 : 0;
    const back = point + 1 - forwards;
    const front = point + forwards;
    const x = section[2 * back] * pxPerMm - 0.5;
    const y = height - 0.5 - section[2 * back + 1] * pxPerMm;
    const slope = (section[2 * front] - section[2 * back]) / (section[2 * back + 1] - section[2 * front + 1]);
    for (let row = rows[back], end = rows[front]; row < end; row++) {
      const column = Math.min(width, Math.max(0, Math.ceil(x + (row - y) * slope)));
      crossings[ends[row]++] = (column << 1) | forwards;
    }
  }

  const writer = new SpanWriter();
  for (let row = firstRow, first = 0; row < endRow; first = ends[row++]) {
    sortRange(crossings, first, ends[row]);
    for (let at = first, winding = 0, start = 0; at < ends[row]; at++) {
      if (winding === 0) start = crossings[at] >> 1;
      winding += 2 * (crossings[at] & 1) - 1;
      if (winding === 0) writer.add(row, start, crossings[at] >> 1, value);
    }
  }
  return writer.finish();
}

function sortRange(values: Int32Array, first: number, end: number): void {
  if (end - first > 32) return void values.subarray(first, end).sort();
  for (let next = first + 1; next < end; next++) {
    const value = values[next];
    let at = next;
    for (; at > first && values[at - 1] > value; at--) values[at] = values[at - 1];
    values[at] = value;
  }
}
