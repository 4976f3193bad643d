import { InputError } from "../errors.ts";
import { mapSpans, MAX_PART_ID, type Spans, SpanWriter, toSpans } from "../spans.ts";
import { type BitLayout, unpacker } from "./bit-layout.ts";
import { decode, type Decoded, type ImageSource, nameOf } from "./decode.ts";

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
    throw new InputError("bad-reference", `${nameOf(source)} ${problem}`);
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
  if (metadata.isPalette && spans.some((value, at) => at % 4 === 3 && value !== spans[3])) {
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
  const adjoinsNext = (at: number): boolean => spans[at] === spans[at + 4] && spans[at + 2] === spans[at + 5];
  for (let at = 0; at < spans.length; at += 4) {
    const length = spans[at + 2] - spans[at + 1];
    pixels += length;
    if (spans[at + 3] === WHITE) white += length;
    else if (length <= 2 && (adjoinsNext(at) || (at > 0 && adjoinsNext(at - 4)))) {
      greys.add(spans[at + 3]);
      slivers++;
    }
  }
  return greys.size >= 8 && slivers > spans.length / 8 && white > pixels / 4;
}

function idsOf(
  { width, height, channels, samples }: Decoded,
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

/** Stretches a reference over another size. Each new pixel takes the value under its centre, so ids stay ids. */
export function resampleReference(reference: ReferenceImage, width: number, height: number): Spans {
  const { spans } = reference;
  const toColumn = (column: number): number => Math.ceil((column * width) / reference.width - 0.5);
  const writer = new SpanWriter();
  for (let row = 0, first = 0; row < height; row++) {
    const from = Math.floor(((row + 0.5) * reference.height) / height);
    while (first < spans.length && spans[first] < from) first += 4;
    for (let at = first; at < spans.length && spans[at] === from; at += 4) {
      writer.add(row, toColumn(spans[at + 1]), toColumn(spans[at + 2]), spans[at + 3]);
    }
  }
  return writer.finish();
}
