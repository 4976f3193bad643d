import { defineConfig } from "vitest/config";
import { execArgv } from "../../../test/node-flags.ts";

export default defineConfig({
  test: {
    include: ["apps/viewer/browser/*.test.ts"],
    execArgv,
    // Node loads the built package itself, which is quicker than having it transformed.
    server: { deps: { external: [/\/dist\//] } },
    fileParallelism: false,
    isolate: false,
    setupFiles: "test/setup.ts",
    reporters: "verbose",
    testTimeout: 900_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 180_000, interval: 250 } },
  },
});
