// Runs before each test file. Files share their process, so that modules are loaded and compiled once.
import { afterAll, vi } from "vitest";
import { useCores } from "../packages/monitor/src/segment/runtime.ts";

// Every core has a worker already.
useCores(1);

afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
});
