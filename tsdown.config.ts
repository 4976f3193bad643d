import { defineConfig } from "tsdown";
import { childEntries, libraryEntries } from "./scripts/build/workspaces.ts";

export default defineConfig({
  entry: { cli: "apps/cli/src/main.ts", index: "src/index.ts", ...libraryEntries, ...childEntries },
  platform: "node",
  fixedExtension: false,
  clean: false,
  dts: true,
  deps: { neverBundle: ["onnxruntime-node"], onlyBundle: [] },
  outputOptions: {
    chunkFileNames: "chunks/[name]-[hash].js",
    paths: { "onnxruntime-node": "#onnxruntime" },
  },
});
