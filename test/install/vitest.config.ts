import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/install/*.test.ts"],
    reporters: "verbose",
    testTimeout: 1_200_000,
    hookTimeout: 600_000,
  },
});
