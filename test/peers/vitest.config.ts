import { defineConfig } from "vitest/config";
import { execArgv } from "../node-flags.ts";

export default defineConfig({
  test: {
    include: ["test/peers/**/*.test.ts"],
    globalSetup: "test/peers/install.ts",
    execArgv,
    maxWorkers: "100%",
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
