// An oxlint plugin that keeps each workspace to the imports that its place in the architecture allows.
// It is JavaScript because oxlint loads it with plain Node.
import { dirname, relative, resolve, sep } from "node:path";
import { folderCycles } from "./folder-cycles.js";
import { stepOrder } from "./step-order.js";

const twin = ["scene", "protocol", "runtime", "synth-data", "sim-printer", "monitor"];
const libraries = [...twin, "training", "validation", "drills"];

/** @type {Record<string, string[] | undefined>} */
const mayImport = {
  scene: [],
  protocol: ["scene"],
  runtime: ["scene"],
  "synth-data": ["scene", "runtime"],
  "sim-printer": ["scene", "protocol", "synth-data"],
  // The monitor ships to real machines, where there is no truth to look at.
  monitor: ["scene", "protocol"],
  training: ["scene", "runtime", "synth-data", "monitor"],
  validation: twin,
  drills: ["scene", "runtime", "synth-data", "monitor", "validation"],
  viewer: libraries,
  cli: [...libraries, "viewer"],
};

/** @typedef {Parameters<import("oxlint/plugins-dev").RuleTester["run"]>[1]} Rule */
/** @typedef {{ workspace: string, isSource: boolean, isPage: boolean }} Place */

/** @type {(root: string, path: string) => Place | undefined} */
function placeOf(root, path) {
  const [group, workspace, folder, subfolder] = relative(root, path).split(sep);
  if (group !== "packages" && group !== "apps") return undefined;
  const isSource = folder === "src";
  return { workspace, isSource, isPage: isSource && workspace === "viewer" && subfolder === "page" };
}

/** @type {(from: Place, name: string, takesValues: boolean) => string | undefined} */
function checkPackage(from, name, takesValues) {
  const allowed = mayImport[from.workspace] ?? [];
  if (!allowed.includes(name))
    return `${from.workspace} may import ${allowed.join(", ") || "no other workspace"}, not ${name}.`;
  if (from.isPage && takesValues) return `The page takes only types from ${name}: write \`import type\`.`;
  return undefined;
}

/** @type {(from: Place, to: Place | undefined, takesValues: boolean) => string | undefined} */
function checkPath(from, to, takesValues) {
  if (to?.workspace !== from.workspace) return "A path may not leave its workspace: import @bedtwin/NAME.";
  if (from.isPage && takesValues && !to.isPage)
    return "The page takes only types from the server: write `import type`.";
  return undefined;
}

/** @type {Rule} */
const imports = {
  create({ cwd, filename, report }) {
    const from = placeOf(cwd, filename);
    if (!from?.isSource) return {};

    /** @type {(source: { range: [number, number], value?: unknown } | null, kind?: string) => void} */
    const check = (source, kind) => {
      const specifier = source?.value;
      if (!source || typeof specifier !== "string" || specifier.endsWith("/package.json")) return;
      const name = /^@?bedtwin(?:\/([^/]+)|$)/.exec(specifier);
      const message = name
        ? checkPackage(from, name[1] ?? specifier, kind !== "type")
        : specifier.startsWith(".") &&
          checkPath(from, placeOf(cwd, resolve(dirname(filename), specifier)), kind !== "type");
      if (message) report({ node: source, message });
    };

    return {
      ImportDeclaration: (node) => check(node.source, node.importKind),
      ExportAllDeclaration: (node) => check(node.source, node.exportKind),
      ExportNamedDeclaration: (node) => check(node.source, node.exportKind),
      ImportExpression: (node) => check(node.source),
      TSImportType: (node) => check(node.source, "type"),
    };
  },
};

export default {
  meta: { name: "boundaries" },
  rules: { imports, "folder-cycles": folderCycles, "step-order": stepOrder },
};
