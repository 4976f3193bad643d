import { StringDecoder } from "node:string_decoder";
import { SaxesParser } from "saxes";
import { checkLimit } from "../../limits.ts";
import { broken } from "../errors.ts";
import { Scanner } from "../scanner.ts";

/** A whole part may be longer than a string can be. */
const CHUNK_BYTES = 2 ** 20;

export type Attributes = Record<string, string | undefined>;

/** Reads what it can of an element's content from the bytes, and leaves the scanner after that. */
export type FastContentReader = (scanner: Scanner) => void;

/**
 * Calls `open` for each element of a part, in order. `shortcuts` are by start tag, such as `<vertices>`; what they
 * read never reaches the parser.
 */
export function readXml(
  part: string,
  bytes: Buffer,
  open: (name: string, attributes: Attributes) => void,
  shortcuts: Record<string, FastContentReader> = {},
): void {
  const parser = new SaxesParser({ position: false, xmlns: false } as const);
  let [opened, depth, sinceTag] = ["", 0, 0];
  parser.on("opentag", (tag) => {
    checkLimit("levels of XML", ++depth);
    sinceTag = 0;
    open((opened = tag.name), tag.attributes);
  });
  parser.on("closetag", () => depth--);
  parser.on("error", (error) => {
    throw broken(`its part ${part} is not sound XML (${error.message.replace(/\.$/, "")})`);
  });
  const scanner = new Scanner(bytes);
  const decoder = new StringDecoder();
  const parseUpTo = (end: number): void => {
    while (scanner.at < end) {
      const chunk = bytes.subarray(scanner.at, Math.min(end, scanner.at + CHUNK_BYTES));
      checkLimit("bytes in one XML tag or text", (sinceTag += chunk.length));
      parser.write(decoder.write(chunk));
      scanner.at += chunk.length;
    }
  };
  scanner.nextWord();
  const tags = Object.keys(shortcuts).map((tag) => ({ tag, at: bytes.indexOf(tag) }));
  for (;;) {
    const [next] = tags.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at);
    if (!next) break;
    parseUpTo(next.at);
    opened = "";
    parseUpTo(next.at + next.tag.length);
    // Within a comment, the same bytes open nothing.
    if (opened) shortcuts[next.tag](scanner);
    next.at = bytes.indexOf(next.tag, scanner.at);
  }
  parseUpTo(bytes.length);
  parser.close();
}
