import { availableParallelism } from "node:os";
import { BedtwinError } from "@bedtwin/scene";

/** The values of a float32 tensor, row-major. */
export interface Tensor {
  data: Float32Array;
  dims: readonly number[];
}

export interface Session {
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
export async function openSession(model: Uint8Array): Promise<Session> {
  // Unless told otherwise, the runtime reports its use to Microsoft.
  process.env.ORT_DISABLE_TELEMETRY ??= "1";
  const runtime = await import("onnxruntime-node").catch((cause: Error) => {
    const why = `${process.platform} ${process.arch}: ${cause.message.split("\n")[0]}`;
    throw new BedtwinError("no-runtime", `The ONNX runtime does not load on ${why}`, { cause });
  });
  const session = await runtime.InferenceSession.create(model, {
    intraOpNumThreads: Math.min(MAX_THREADS, cores),
    // Failures arrive as exceptions; the runtime would also print them.
    logSeverityLevel: 4,
    // Idle threads would spin on the cores that the printer and the viewer need.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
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
