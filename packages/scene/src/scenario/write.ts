import { isDeepStrictEqual } from "node:util";
import { Document, isCollection, isSeq, visit } from "yaml";
import { MACHINES } from "../machine/built-in.ts";
import type { Machine } from "../machine/machine.ts";
import type { Scenario } from "./scenario.ts";

/** The same scenario, with a built-in machine's name in place of its profile. */
export function withMachineName<S extends { machine: Machine }>(
  scenario: S,
): Omit<S, "machine"> & { machine: string | Machine } {
  const plain = (machine: Machine): unknown => JSON.parse(JSON.stringify(machine));
  const builtIn = Object.entries(MACHINES).find(([, machine]) =>
    isDeepStrictEqual(plain(machine), plain(scenario.machine)),
  );
  return { ...scenario, machine: builtIn?.[0] ?? scenario.machine };
}

/** A scenario as the text of its file, with a line for each part, fault and action, and each aspect of a look. */
export function scenarioYaml(scenario: Scenario<unknown>, comment: string): string {
  const document = new Document(withMachineName(scenario), { aliasDuplicateObjects: false });
  document.commentBefore = comment.replaceAll(/^/gm, " ");
  visit(document, {
    Collection(_, node, path) {
      const within = path.filter(isCollection);
      const isListItem = isSeq(within.at(-1));
      const isInProfile = within.length >= (isSeq(node) ? 2 : 3);
      if (isListItem || isInProfile) node.flow = true;
    },
  });
  return document.toString({ lineWidth: 0 });
}
