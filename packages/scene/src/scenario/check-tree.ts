import { isAlias, isCollection, isNode, isPair, isScalar, type Node } from "yaml";

const MAX_DEPTH = 32;
const MAX_ALIASES = 2000;
/** More than a file of the largest size can spell out. */
const MAX_VALUES = 1_000_000;

export const TOO_DEEP = `lists and fields are nested deeper than the limit of ${MAX_DEPTH} levels`;

/**
 * Refuses a document that is too deep, that its aliases would blow up, or that gives a field twice. The parser's own
 * check for that takes the square of the number of fields.
 */
export function checkTree(root: unknown, refuse: (node: Node, problem: string) => never): void {
  const valuesByAnchor = new Map<string, number>();
  let aliases = 0;
  const valuesIn = (node: unknown, depth: number): number => {
    if (isPair(node)) return valuesIn(node.key, depth) + valuesIn(node.value, depth);
    if (!isNode(node)) return 0;
    if (isAlias(node)) {
      if (++aliases > MAX_ALIASES) refuse(node, `there are more aliases than the limit of ${MAX_ALIASES}`);
      return (
        valuesByAnchor.get(node.source) ?? refuse(node, "this alias names no anchor that ends before it")
      );
    }
    if (node.anchor) valuesByAnchor.delete(node.anchor);
    let values = 1;
    if (isCollection(node)) {
      if (depth > MAX_DEPTH) refuse(node, TOO_DEEP);
      const keys = new Set<unknown>();
      for (const item of node.items) {
        if (isPair(item) && isScalar(item.key)) {
          if (keys.has(item.key.value)) refuse(item.key, "this field is given twice; keep one");
          keys.add(item.key.value);
        }
        values += valuesIn(item, depth + 1);
      }
    }
    if (values > MAX_VALUES)
      refuse(node, `its aliases expand to more than the limit of ${MAX_VALUES} values`);
    if (node.anchor) valuesByAnchor.set(node.anchor, values);
    return values;
  };
  valuesIn(root, 1);
}
