import { InputError } from "../errors.ts";
import {
  countRuns,
  mapSpans,
  MAX_PART_ID,
  runAt,
  SpanReader,
  type Spans,
  toSpans,
  valuesIn,
} from "../masks/spans.ts";
import { type BitLayout, unpacker } from "./bit-layout.ts";
import { decode, type DecodedImage, type ImageSource, imageName } from "./decode.ts";

export interface ReferenceImage {
  width: number;
  height: number;
  /** A value is a part's id, plus `SUPPORT` for its supports. */
  spans: Spans;
  /** Whether the values are known to be ids, even if there is only one. */
  hasIds?: boolean;
}

/** The value of a plain black and white mask, at any depth. */
export const WHITE = 255;

/** Reads the ids in a grey PNG or TIFF, or in a colour one by its `layout`. `PartNumbering` tells a mask's parts apart. */
export async function readReferenceImage(source: ImageSource, layout?: BitLayout): Promise<ReferenceImage> {
  const refuse = (problem: string): never => {
    throw new InputError("bad-reference", `${imageName(source)} ${problem}`);
  };
  const decoded = await decode(source);
  const { width, height, channels, samples, metadata } = decoded;
  if (metadata.format === "jpeg")
    refuse("is a JPEG, whose compression changes part ids; save references as PNG");
  if (layout && !(samples instanceof Uint8Array))
    refuse("is not 8-bit colour, so no bit layout fits; leave the layout out");

  const plain = !layout && channels === 1 && !(samples instanceof Float32Array);
  const spans = toSpans(plain ? samples : idsOf(decoded, layout, refuse), width);
  if (layout) return { width, height, spans, hasIds: true };
  if (metadata.isPalette && valuesIn(spans).size > 1) {
    refuse("has a palette, whose colours need not be its ids; save it as 8-bit or 16-bit grey");
  }
  if (isSmoothed(spans))
    return { width, height, spans: mapSpans(spans, (grey) => (grey > WHITE / 2 ? WHITE : 0)) };
  // Decoding stretches 2-bit and 4-bit grey to 8 bits.
  const { bitsPerSample: bits = 8, isPalette } = metadata;
  const stretch = !isPalette && (bits === 2 || bits === 4) ? 255 / (2 ** bits - 1) : 1;
  return { width, height, spans: mapSpans(spans, (value) => (value === 0xffff ? WHITE : value / stretch)) };
}

/** A white mask that was anti-aliased or resized: most of its runs are slivers of many greys, against other runs. */
function isSmoothed(spans: Spans): boolean {
  const greys = new Set<number>();
  let [slivers, white, pixels] = [0, 0, 0];
  const adjoinsNext = (index: number): boolean => {
    const [run, next] = [runAt(spans, index), runAt(spans, index + 1)];
    return run.row === next.row && run.end === next.start;
  };
  for (let index = 0, run = new SpanReader(spans); run.next(); index++) {
    const length = run.end - run.start;
    pixels += length;
    if (run.value === WHITE) white += length;
    else if (length <= 2 && (adjoinsNext(index) || (index > 0 && adjoinsNext(index - 1)))) {
      greys.add(run.value);
      slivers++;
    }
  }
  return greys.size >= 8 && slivers > countRuns(spans) / 2 && white > pixels / 4;
}

function idsOf(
  { width, height, channels, samples }: DecodedImage,
  layout: BitLayout | undefined,
  refuse: (problem: string) => never,
): Uint16Array {
  const unpack = layout && unpacker(layout);
  const [green, blue] = channels < 3 ? [0, 0] : [1, 2];
  const hasAlpha = channels % 2 === 0;
  const ids = new Uint16Array(width * height);
  for (let pixel = 0, at = 0; pixel < ids.length; pixel++, at += channels) {
    if (hasAlpha && samples[at + channels - 1] === 0) continue;
    const red = samples[at];
    if (unpack) {
      const id = unpack((red << 16) | (samples[at + green] << 8) | samples[at + blue]);
      if (id > MAX_PART_ID)
        refuse(`holds part id ${id}, over the limit of ${MAX_PART_ID}; check the layout's idBits`);
      ids[pixel] = id;
    } else if (red === samples[at + green] && red === samples[at + blue]) {
      ids[pixel] = red;
      if (ids[pixel] !== red)
        refuse(`holds the value ${red}, which is no part id; save it as 8-bit or 16-bit grey`);
    } else {
      refuse("is in colour, and its bit layout is not known; save it as grey ids, or give its `layout`");
    }
  }
  return ids;
}
