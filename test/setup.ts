// Runs before each test file. Files share their process, so that modules are loaded and compiled once.
import { afterAll, vi } from "vitest";

afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
});
