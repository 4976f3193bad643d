import { SaxesParser } from "saxes";
import { Scanner } from "../scanner.ts";
import { broken } from "../faults.ts";

export type Attributes = Record<string, string | undefined>;

/** Reads what it can of an element's content from the bytes, and leaves the scanner after that. */
export type Shortcut = (scanner: Scanner) => void;

/**
 * Calls `open` for each element of a part, in order. `shortcuts` are by start tag, such as `<vertices>`; what they
 * read never reaches the parser.
 */
export function readXml(
  part: string,
  bytes: Buffer,
  open: (name: string, attributes: Attributes) => void,
  shortcuts: Record<string, Shortcut> = {},
): void {
  const parser = new SaxesParser({ position: false, xmlns: false } as const);
  let opened = "";
  parser.on("opentag", (tag) => open((opened = tag.name), tag.attributes));
  parser.on("error", (error) => {
    throw broken(`its part ${part} is not sound XML (${error.message.replace(/\.$/, "")})`);
  });
  const scanner = new Scanner(bytes);
  const parseUpTo = (end: number): void => {
    parser.write(bytes.toString("utf8", scanner.at, end));
    scanner.at = end;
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
