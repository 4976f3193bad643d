import { cp, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const outDir = here("../../dist/page");

export default defineConfig({
  root: here("src/page"),
  base: "./",
  build: {
    outDir,
    emptyOutDir: true,
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
    rolldownOptions: {
      // React libraries begin with "use client", which means nothing without server rendering.
      onLog: (level, log, show) => (log.code === "MODULE_LEVEL_DIRECTIVE" ? undefined : show(level, log)),
    },
  },
  plugins: [
    {
      // A workspace's `imports` cannot point outside it, so a server run from source needs its own copy.
      name: "copy-to-workspace",
      async writeBundle() {
        await rm(here(".page"), { recursive: true, force: true });
        await cp(outDir, here(".page"), { recursive: true });
      },
    },
  ],
});
