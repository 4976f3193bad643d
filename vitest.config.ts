import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { execArgv } from "./test/node-flags.ts";

/** These replace a module with `vi.mock`, which needs Vite's loader and a process of their own. */
const MOCKING = ["packages/monitor/test/{durability,folder-properties}.test.ts"];

const common = {
  execArgv,
  // From Node 22 on, child processes then reuse compiled code.
  env: { NODE_COMPILE_CACHE: resolve("node_modules/.cache/node") },
  testTimeout: 300_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 100_000 } },
};

export default defineConfig({
  test: {
    // By default one core is left idle, which on a small machine is half of them.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          ...common,
          name: "shared",
          include: ["{packages,apps}/*/test/**/*.test.ts", "{test,examples}/*.test.ts"],
          exclude: MOCKING,
          isolate: false,
          setupFiles: "test/setup.ts",
          experimental: { viteModuleRunner: false, nodeLoader: false },
        },
      },
      { test: { ...common, name: "mocking", include: MOCKING } },
    ],
  },
});
