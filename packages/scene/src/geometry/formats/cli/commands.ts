import { checkLimit } from "../../limits.ts";
import { broken } from "../errors.ts";
import { Scanner } from "../scanner.ts";

/** What a Common Layer Interface file draws, in millimetres. Points are x and y in turn. */
export type CliCommand =
  | { kind: "layer"; zMm: number }
  | { kind: "polyline"; direction: number; points: Float64Array }
  | { kind: "hatches"; points: Float64Array };

export interface CliHeader {
  binary: boolean;
  /** Whether binary commands are padded to four bytes. */
  aligned: boolean;
  unitMm: number;
  /** The middle of the stated bounds in x and y, if any. */
  middleMm?: [x: number, y: number];
  layerCount?: number;
  /** The offset of the first byte after it. */
  end: number;
}

const HEADER_END = "$$HEADEREND";

export function readHeader(bytes: Buffer): CliHeader {
  const head = bytes.toString("latin1", 0, 1 << 20);
  const length = head.search(/\$\$HEADEREND/i);
  if (length < 0)
    throw broken(`it has no ${HEADER_END}, so it is cut short or is not a Common Layer Interface file`);
  const text = head.slice(0, length).replaceAll(/\/\/.*?(\/\/|$)/gm, "");
  const numbers = (name: string): number[] | undefined =>
    new RegExp(String.raw`\$\$${name}\s*/([^$]*)`, "i").exec(text)?.[1].split(",").map(Number);
  const units = numbers("UNITS");
  if (units?.length !== 1 || !(units[0] > 0 && units[0] < Infinity)) {
    throw broken("its header does not give $$UNITS as one positive number");
  }
  const box = numbers("DIMENSION");
  return {
    binary: /\$\$BINARY/i.test(text),
    aligned: /\$\$ALIGN/i.test(text),
    unitMm: units[0],
    middleMm: box?.length === 6 ? [(box[0] + box[3]) / 2, (box[1] + box[4]) / 2] : undefined,
    layerCount: numbers("LAYERS")?.[0],
    end: length + HEADER_END.length,
  };
}

/** Commands that it does not know, such as laser settings, are passed over. */
export function* asciiCommands(bytes: Buffer, { unitMm, end, layerCount }: CliHeader): Generator<CliCommand> {
  const scanner = new Scanner(bytes);
  const skipGap = (): boolean => {
    while (scanner.nextWord() && scanner.take("//")) {
      while (scanner.nextOnLine() && !scanner.take("//")) scanner.at++;
    }
    return scanner.nextWord();
  };
  const next = (separator = ","): number => {
    if (!skipGap() || !scanner.take(separator)) throw scanner.expected(`"${separator}" and a number`);
    skipGap();
    return scanner.number();
  };
  const points = (count: number): Float64Array => {
    if (!Number.isInteger(count) || count < 0) throw broken(`line ${scanner.line()} counts ${count} points`);
    checkLimit("points of contours", count);
    const values = new Float64Array(2 * count);
    for (let at = 0; at < values.length; at++) values[at] = next() * unitMm;
    return values;
  };
  let layers = 0;
  for (scanner.at = end; skipGap();) {
    if (scanner.take("$$geometryend")) return;
    if (scanner.sees("$$layer/") || scanner.sees("$$layer ")) {
      scanner.take("$$layer");
      layers++;
      yield { kind: "layer", zMm: next("/") * unitMm };
    } else if (scanner.take("$$polyline")) {
      next("/");
      yield { kind: "polyline", direction: next(), points: points(next()) };
    } else if (scanner.take("$$hatches")) {
      next("/");
      yield { kind: "hatches", points: points(2 * next()) };
    } else {
      scanner.at++;
      continue;
    }
    if (skipGap() && scanner.sees(",")) {
      scanner.at++;
      if (skipGap() && !scanner.sees("$$")) throw scanner.expected("the next command");
    }
  }
  if (layers !== layerCount) throw broken("it is cut short: it does not end with $$GEOMETRYEND");
}

const [LAYER_LONG, LAYER_SHORT, POLYLINE_SHORT, POLYLINE_LONG, HATCHES_SHORT, HATCHES_LONG] = [
  127, 128, 129, 130, 131, 132,
];

export function* binaryCommands(bytes: Buffer, header: CliHeader): Generator<CliCommand> {
  const { unitMm, aligned, middleMm } = header;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = header.end;
  const take = (size: number): number => {
    if (at + size > bytes.length) throw broken("it is cut short in the middle of a layer");
    return (at += size) - size;
  };
  const align = (): void => void (at += aligned ? -at & 3 : 0);
  const whole = (long: boolean): number =>
    long ? view.getUint32(take(4), true) : view.getUint16(take(2), true);
  // Writers disagree on whether short coordinates have a sign, so take the reading nearer the stated bounds.
  const middle = middleMm?.map((mm) => Math.min(0x8000, Math.max(0, Math.round(mm / unitMm) || 0))) ?? [0, 0];
  const points = (count: number, long: boolean): Float64Array => {
    const first = take(count * (long ? 8 : 4));
    checkLimit("points of contours", count);
    const values = new Float64Array(2 * count);
    for (let index = 0; index < values.length; index++) {
      const near = middle[index & 1];
      const value = long
        ? view.getFloat32(first + 4 * index, true)
        : near + (((view.getUint16(first + 2 * index, true) - near) << 16) >> 16);
      values[index] = value * unitMm;
    }
    return values;
  };

  while (bytes[at] === 10 || bytes[at] === 13) at++;
  let layers = 0;
  for (align(); at < bytes.length; align()) {
    const start = at;
    if (bytes.length - at < 32 && /^[\s\0]*(\$\$GEOMETRYEND\s*)?$/.test(bytes.toString("latin1", at))) break;
    const code = whole(false);
    const long = code === LAYER_LONG || code === POLYLINE_LONG || code === HATCHES_LONG;
    if (long) align();
    if (code === LAYER_LONG || code === LAYER_SHORT) {
      layers++;
      yield { kind: "layer", zMm: (long ? view.getFloat32(take(4), true) : whole(false)) * unitMm };
    } else if (code === POLYLINE_LONG || code === POLYLINE_SHORT) {
      whole(long);
      yield { kind: "polyline", direction: whole(long), points: points(whole(long), long) };
    } else if (code === HATCHES_LONG || code === HATCHES_SHORT) {
      whole(long);
      yield { kind: "hatches", points: points(2 * whole(long), long) };
    } else {
      throw broken(`byte ${start} holds the unknown command ${code}`);
    }
  }
  // Some writers count a layer at height 0 that they do not write.
  if (layers < (header.layerCount ?? 0) - 1) {
    throw broken(`it is cut short: its header counts ${header.layerCount} layers and it holds ${layers}`);
  }
}
