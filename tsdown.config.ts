import { defineConfig } from "tsdown";
import { requireCommonJs } from "./scripts/build/require-commonjs.ts";
import { childEntries, libraryEntries } from "./scripts/build/workspaces.ts";

export default defineConfig({
  entry: { cli: "apps/cli/src/main.ts", index: "src/index.ts", ...libraryEntries, ...childEntries },
  platform: "node",
  fixedExtension: false,
  // The build script cleans dist, since other steps write to it at the same time.
  clean: false,
  // TypeScript declares a workspace that is reached through node_modules only if it is given its files outright.
  dts: { eager: true },
  banner: { dts: '/// <reference types="node" />' },
  checks: { pluginTimings: false },
  // Dependencies stay outside, where users' own updates reach them. Importing an undeclared one is an error.
  deps: { neverBundle: ["onnxruntime-node"], onlyBundle: [] },
  plugins: [
    requireCommonJs(/^(node-opcua-(?!crypto).*|commander|jstat|libsql|ml-matrix|saxes|seedrandom|yaml)$/),
  ],
  outputOptions: {
    chunkFileNames: "chunks/[name]-[hash].js",
    paths: { "onnxruntime-node": "#onnxruntime" },
  },
});
