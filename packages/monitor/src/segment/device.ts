import { createRequire } from "node:module";
import { BedtwinError, InputError } from "@bedtwin/scene";
import type * as Runtime from "onnxruntime-node";
import { firstLine } from "./contract.ts";

/** ONNX Runtime's names for its execution providers. */
const DEVICES = ["cpu", "cuda", "dml", "coreml", "webgpu"];

/** The named device, or else the one in the variable `BEDTWIN_DEVICE`, or else the CPU. */
export function chosenDevice(name = process.env.BEDTWIN_DEVICE): string {
  const device = name?.trim().toLowerCase() || "cpu";
  if (DEVICES.includes(device)) return device;
  throw new InputError(
    "unknown-device",
    `There is no device "${device}". Give one of ${DEVICES.join(", ")}.`,
  );
}

/** bedtwin carries the runtime for the CPU. The libraries for a GPU come with the user's own copy of it. */
export async function runtimeFor(device: string): Promise<typeof Runtime> {
  // Unless told otherwise, the runtime reports its use to Microsoft.
  process.env.ORT_DISABLE_TELEMETRY ??= "1";
  try {
    return device === "cpu"
      ? await import("onnxruntime-node")
      : createRequire(import.meta.url)("onnxruntime-node");
  } catch (cause) {
    if (device !== "cpu") throw deviceError(device, cause as Error);
    const why = `${process.platform} ${process.arch}: ${firstLine(cause as Error)}`;
    const needs =
      process.platform === "win32"
        ? "Install Microsoft's Visual C++ Redistributable (vc_redist.x64.exe)"
        : "It needs Linux with glibc 2.28 or later, or macOS on Apple silicon";
    throw new BedtwinError("no-runtime", `ONNX Runtime does not load on ${why}. ${needs}.`, { cause });
  }
}

export function deviceError(device: string, cause: Error): InputError {
  const next = "It needs onnxruntime-node installed beside bedtwin, and the GPU's drivers; see docs/model.md";
  return new InputError("no-device", `Cannot use the device ${device} (${firstLine(cause)}). ${next}.`, {
    cause,
  });
}
