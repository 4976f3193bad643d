import { expect, test } from "vitest";
import { platformProblem } from "../scripts/platform.js";

test.each([
  ["linux", "x64", "2.28", undefined],
  ["linux", "arm64", "2.36", undefined],
  ["darwin", "arm64", undefined, undefined],
  ["win32", "x64", undefined, undefined],
  ["darwin", "x64", undefined, /Intel Macs/],
  ["win32", "arm64", undefined, /Windows on ARM/],
  ["linux", "x64", "2.9", /glibc 2.28 or later, and this system has glibc 2.9/],
  ["linux", "x64", undefined, /no glibc/],
  ["freebsd", "x64", undefined, /one of linux x64/],
])("%s %s with glibc %s", (platform, arch, glibc, problem) => {
  expect(platformProblem({ platform, arch, glibc })).toEqual(problem && expect.stringMatching(problem));
});
