import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/guides/*.test.ts"],
    maxWorkers: "100%",
    testTimeout: 900_000,
  },
});
