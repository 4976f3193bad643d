const ENCODINGS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** A text file as editors and spreadsheets save it: UTF-8, or what its byte-order mark says. */
export function decodeText(bytes: Buffer): string {
  return new TextDecoder(ENCODINGS[bytes.toString("hex", 0, 2)]).decode(bytes);
}

/** East Asian keyboards type full-width letters and digits. Normalising the rest would turn 10³ into 103. */
export function toHalfWidth(text: string): string {
  return text.replaceAll(/[！-～]/g, (wide) => wide.normalize("NFKC"));
}
