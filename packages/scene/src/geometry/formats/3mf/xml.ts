import { SaxesParser } from "saxes";
import { broken } from "../faults.ts";

export type Attributes = Record<string, string | undefined>;

/** Calls `open` for each element of a part, in order. */
export function readXml(
  part: string,
  text: string,
  open: (name: string, attributes: Attributes) => void,
): void {
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => open(tag.name, tag.attributes));
  parser.on("error", (error) => {
    throw broken(`its part ${part} is not sound XML (${error.message.replace(/\.$/, "")})`);
  });
  parser.write(text.trimStart()).close();
}
