import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "{test,examples}/*.test.ts"],
    // Child processes inherit this flag, which lets them run from source as the tests do.
    execArgv: ["--import", "tsx"],
    // By default one core is left idle, which on a small machine is half of them.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
