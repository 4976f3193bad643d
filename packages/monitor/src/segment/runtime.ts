import { availableParallelism } from "node:os";
import type { InferenceSession } from "onnxruntime-node";
import { chosenDevice, deviceError, runtimeFor } from "./device.ts";

/** The values of a float32 tensor, row-major. */
export interface Tensor {
  data: Float32Array;
  dims: readonly number[];
}

export interface ModelSession {
  inputs: readonly string[];
  /** A size that is a name can be chosen at each run. */
  inputShapes: (readonly (number | string)[])[];
  outputs: readonly string[];
  /** Blocks the event loop while it computes. */
  run(feeds: Record<string, Tensor>): Promise<Record<string, Tensor>>;
  release(): Promise<void>;
}

/** The networks are too small to gain from more. */
const MAX_THREADS = 4;

let cores = availableParallelism();

/** For a process that shares the machine with others of its kind: models opened from now on use only so many. */
export function useCores(count: number): void {
  cores = count;
}

/** Loads an ONNX model. The native runtime is loaded by the first call, not by importing this file. */
export async function openSession(model: Uint8Array, deviceName?: string): Promise<ModelSession> {
  const device = chosenDevice(deviceName);
  const runtime = await runtimeFor(device);
  const create = (provider: string): Promise<InferenceSession> =>
    runtime.InferenceSession.create(model, {
      executionProviders: [provider],
      intraOpNumThreads: Math.min(MAX_THREADS, cores),
      // Failures arrive as exceptions; the runtime would also print them.
      logSeverityLevel: 4,
      // An idle thread waits no longer than this for the next operator, as the printer and the viewer need its core.
      extra: { session: { intra_op: { spin_duration_us: "50" } } },
    });
  const session = await create(device).catch(async (error: Error) => {
    if (device === "cpu") throw error;
    // If the model is to blame, it fails on the CPU too.
    await (await create("cpu")).release();
    throw deviceError(device, error);
  });
  return {
    inputs: session.inputNames,
    inputShapes: session.inputMetadata.map((input) => (input.isTensor ? input.shape : [])),
    outputs: session.outputNames,
    async run(feeds) {
      const tensors = Object.entries(feeds).map(([name, { data, dims }]) => [
        name,
        new runtime.Tensor("float32", data, dims),
      ]);
      return (await session.run(Object.fromEntries(tensors), { logSeverityLevel: 4 })) as Record<
        string,
        Tensor
      >;
    },
    release: () => session.release(),
  };
}
