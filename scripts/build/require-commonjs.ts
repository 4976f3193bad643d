import type { Rolldown } from "tsdown";

const PREFIX = "\0required:";

/**
 * Has these packages loaded by `require`. Before Node imports a CommonJS package, it reads the source, and that of all
 * that it passes on, to find the exported names. For node-opcua that adds half to the time that loading takes.
 */
export function requireCommonJs(packages: RegExp): Rolldown.Plugin {
  return {
    name: "require-commonjs",
    resolveId: {
      order: "pre",
      filter: { id: packages },
      handler(id, importer = "", { kind }) {
        // Under tsx, a dynamic import of such a chunk loses its default export.
        if (kind === "dynamic-import") return null;
        const staysAsItIs = importer.startsWith(PREFIX) || importer.endsWith(".d.ts");
        return staysAsItIs ? null : `${PREFIX}${id}.cjs`;
      },
    },
    load(id) {
      if (!id.startsWith(PREFIX)) return null;
      return `module.exports = require(${JSON.stringify(id.slice(PREFIX.length, -".cjs".length))});`;
    },
  };
}
