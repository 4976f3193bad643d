import { readFile, stat } from "node:fs/promises";
import { type Document, isMap, isNode, isScalar, isSeq } from "yaml";
import { InputError } from "../errors.ts";
import { decodeText } from "../text.ts";
import { FieldError, type FieldPath } from "./field-error.ts";
import { parseYaml } from "./parse-yaml.ts";
import { normaliseName } from "./suggest.ts";

const MAX_BYTES = 1024 * 1024;

/**
 * Reads a YAML or JSON file and hands its data to `use`; a file of comments alone has no fields.
 * Any {@link FieldError} gains the file and the line.
 */
export async function readDocument<T>(path: string, use: (data: unknown) => T | Promise<T>): Promise<T> {
  const text = await readText(path);
  const located = (code: string, offset: number, problem: string): InputError =>
    new InputError(code, `${path}:${text.slice(0, offset).split("\n").length}: ${withoutUrls(problem)}`);
  const document = parseYaml(text, (offset, problem) => {
    throw located("bad-syntax", offset, problem);
  });
  try {
    return await use(toData(document));
  } catch (cause) {
    throw cause instanceof FieldError
      ? located(cause.code, offsetOf(document, cause.path), cause.message)
      : cause;
  }
}

/** A URL in the wrong place is quoted like anything else, and a webhook's holds its key. */
function withoutUrls(text: string): string {
  return text.replaceAll(/(https?:\/+)[^\s"/][^\s"]*/gi, "$1…");
}

async function readText(path: string): Promise<string> {
  const unreadable = (cause: NodeJS.ErrnoException): never => {
    throw new InputError(
      "unreadable-file",
      `Cannot read ${path} (${cause.code}); check its path and permissions`,
    );
  };
  const stats = await stat(path).catch(unreadable);
  if (!stats.isFile()) throw new InputError("not-a-file", `${path} is not a file; name a YAML or JSON file`);
  if (stats.size > MAX_BYTES) {
    throw new InputError(
      "too-large",
      `${path} is over the 1 MiB limit of a YAML or JSON file; is it the right file?`,
    );
  }
  const text = decodeText(await readFile(path).catch(unreadable));
  // An empty file is more likely a failed export than a request for every default.
  if (text.trim() === "") throw new InputError("empty-file", `${path} is empty; save it again`);
  if (/[\0\uFFFD]/.test(text.replaceAll(/#.*/g, ""))) {
    throw new InputError("not-utf-8", `${path} is not UTF-8 text; save it as YAML or JSON in UTF-8`);
  }
  // Text pasted from a web page or a PDF brings no-break spaces and bare carriage returns.
  return text.replaceAll(/\r\n?/g, "\n").replaceAll(/\u00A0/g, " ");
}

function toData(document: Document): unknown {
  try {
    return document.toJS({ maxAliasCount: -1 }) ?? {};
  } catch (cause) {
    throw new FieldError([], (cause as Error).message);
  }
}

/** Where a field starts in the text, or else the nearest thing that holds it. */
function offsetOf(document: Document, path: FieldPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.findLast(
          ({ key }) => isScalar(key) && normaliseName(String(key.value)) === normaliseName(String(step)),
        )
      : undefined;
    node = isSeq(node) ? node.items[step as number] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return offset;
}
