// A lint rule: of two folders side by side, only one may import values from the other. Types may go both ways.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";

const VALUE_IMPORT = /^(?:import|export) (?!type )[^;"]*from "(\.[^"]+)"/gm;

/** @type {Map<string, { file: string, target: string }[]>} */
const importsByFolder = new Map();

/** @type {(folder: string) => { file: string, target: string }[]} */
function importsIn(folder) {
  const imports =
    importsByFolder.get(folder) ??
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((file) => /\.tsx?$/.test(file))
      .flatMap((file) =>
        [...readFileSync(join(folder, file), "utf8").matchAll(VALUE_IMPORT)].map(([, path]) => ({
          file,
          target: resolve(folder, dirname(file), path),
        })),
      );
  importsByFolder.set(folder, imports);
  return imports;
}

/** The folders at which the paths of two files part, unless either file lies in the last folder that they share.
 * @type {(a: string, b: string) => string[] | undefined} */
function siblingFolders(a, b) {
  const paths = [a, b].map((file) => dirname(file).split(sep));
  const depth = paths[0].findIndex((name, at) => name !== paths[1][at]);
  if (depth < 0 || depth >= paths[1].length) return undefined;
  return paths.map((names) => names.slice(0, depth + 1).join(sep));
}

/** @type {import("./boundaries.js").Rule} */
export const folderCycles = {
  create: ({ filename, report }) => ({
    ImportDeclaration({ source, importKind }) {
      if (importKind === "type" || !source.value.startsWith(".")) return;
      const [own, other] = siblingFolders(filename, resolve(dirname(filename), source.value)) ?? [];
      const back = other && importsIn(other).find(({ target }) => target.startsWith(own + sep));
      if (back) report({ node: source, message: `That folder imports this one, in ${back.file}.` });
    },
  }),
};
