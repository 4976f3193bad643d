// Builds dist: the command, the library with its types, the page and ONNX Runtime.
import { rm } from "node:fs/promises";
import { build as bundle } from "tsdown";
import { build as buildPage } from "vite";
import { copyOnnxRuntime } from "./onnxruntime.ts";

await rm("dist", { recursive: true, force: true });
await Promise.all([
  bundle({ logLevel: "warn" }),
  buildPage({
    configFile: "apps/viewer/vite.config.ts",
    logLevel: "warn",
    build: { license: { fileName: "LICENSES.md" }, rolldownOptions: { checks: { pluginTimings: false } } },
  }),
  copyOnnxRuntime("dist/onnxruntime", { allPlatforms: process.argv.includes("--all-platforms") }),
]);
