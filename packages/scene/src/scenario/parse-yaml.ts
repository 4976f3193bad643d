import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  Lexer,
  Parser,
} from "yaml";
import { showValue } from "./field-error.ts";

const MAX_DEPTH = 32;
const MAX_ALIASES = 2000;
/** More than a file of the largest size can spell out. */
const MAX_VALUES = 1_000_000;

const SYNTAX_HELP: Record<string, string> = {
  BAD_DQ_ESCAPE:
    "a backslash between double quotes starts an escape; write the path with / or without quotes",
  TAB_AS_INDENT: "YAML cannot be indented with tabs; use spaces",
};

/** Lines that come along when text is pasted, and what to say of them. */
const STRAY_LINES: [RegExp, string][] = [
  [/^[ \t]*```/m, "this line is the fence of a Markdown block; delete it, and the one at the end"],
  [/^[ \t]*\/[/*]/m, "a comment starts with #, and not with // or /*"],
];

type Refuse = (offset: number, problem: string) => never;

/** The one document in a YAML or JSON text, if it is sound and within the limits. */
export function parseYaml(text: string, refuse: Refuse): Document {
  // The library's own check for repeated keys takes the square of their number.
  const composer = new Composer({ merge: true, uniqueKeys: false, logLevel: "error" });
  const [document, second] = composer.compose(tokensOf(text, refuse), true, text.length);
  const [error] = document.errors;
  if (error) {
    for (const [line, help] of STRAY_LINES) if (line.test(text)) refuse(text.search(line), help);
    const [near] = text.slice(error.pos[0]).trimStart().split("\n", 1);
    const place = near ? `near ${showValue(near)}` : "at its end";
    const problem = `this is not YAML or JSON ${place} (${error.message.split("\n")[0]})`;
    refuse(error.pos[0], SYNTAX_HELP[error.code] ?? problem);
  }
  if (second) refuse(second.range[0], "a second document starts here; keep one to a file");
  checkTree(document.contents, refuse);
  return document;
}

/** Depth is checked as it grows, since a megabyte of brackets takes a gigabyte once parsed. */
function* tokensOf(text: string, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document, and the value at hand.
    if (parser.stack.length > MAX_DEPTH + 2)
      refuse(parser.offset, `lists and fields are nested deeper than the limit of ${MAX_DEPTH} levels`);
  }
  yield* parser.end();
}

/** Refuses a document that its aliases would blow up, or that gives a field twice. */
function checkTree(root: unknown, refuse: Refuse): void {
  const valuesByAnchor = new Map<string, number>();
  let aliases = 0;
  const valuesIn = (node: unknown): number => {
    if (isPair(node)) return valuesIn(node.key) + valuesIn(node.value);
    if (!isNode(node)) return 0;
    const [start] = node.range!;
    if (isAlias(node)) {
      if (++aliases > MAX_ALIASES) refuse(start, `there are more aliases than the limit of ${MAX_ALIASES}`);
      return (
        valuesByAnchor.get(node.source) ?? refuse(start, "this alias names no anchor that ends before it")
      );
    }
    if (node.anchor) valuesByAnchor.delete(node.anchor);
    let values = 1;
    if (isCollection(node)) {
      const keys = new Set<unknown>();
      for (const item of node.items) {
        if (isPair(item) && isScalar(item.key)) {
          if (keys.has(item.key.value)) refuse(item.key.range![0], "this field is given twice; keep one");
          keys.add(item.key.value);
        }
        values += valuesIn(item);
      }
    }
    if (values > MAX_VALUES)
      refuse(start, `its aliases expand to more than the limit of ${MAX_VALUES} values`);
    if (node.anchor) valuesByAnchor.set(node.anchor, values);
    return values;
  };
  valuesIn(root);
}
