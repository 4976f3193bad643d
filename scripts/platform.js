// ONNX Runtime and libSQL come as binaries, and together they cover only these systems.
const SUPPORTED = ["linux x64", "linux arm64", "darwin arm64", "win32 x64"];
const LEAST_GLIBC_MINOR = 28;

/** @type {Record<string, string | undefined>} */
const ADVICE = {
  "darwin x64":
    "ONNX Runtime has no build for Intel Macs. Use a Linux container, or on Apple silicon install Node for arm64",
  "win32 arm64": "libSQL has no build for Windows on ARM. Install Node for x64, or use WSL 2",
};

/** Why bedtwin cannot run on a system, in one line. `glibc` is its version, as in "2.36".
 * @type {(system: { platform: string, arch: string, glibc?: string }) => string | undefined} */
export function platformProblem({ platform, arch, glibc }) {
  const system = `${platform} ${arch}`;
  if (!SUPPORTED.includes(system))
    return `bedtwin does not run on ${system}: ${ADVICE[system] ?? `it needs one of ${SUPPORTED.join(", ")}`}.`;
  if (platform !== "linux" || Number(glibc?.split(".")[1]) >= LEAST_GLIBC_MINOR) return undefined;
  const own = glibc ? `glibc ${glibc}` : "no glibc";
  return `bedtwin needs glibc 2.${LEAST_GLIBC_MINOR} or later, and this system has ${own}. Use a Debian container.`;
}
