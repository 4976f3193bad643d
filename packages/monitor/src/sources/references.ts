import { type Grid, InputError, type ReferenceImage, resampleReference, type Spans } from "@bedtwin/scene";
import type { LayerName } from "./folder/reference-pairing.ts";

/** The planned layers of one build. */
export interface References {
  /** For messages. */
  name: string;
  /** The highest layer that is known so far. */
  layerCount: number;
  /** The one that pairs with a frame, among its job's `frames`. An `InputError` says why that cannot be read. */
  of(frame: LayerName, frames?: readonly LayerName[]): Promise<ReferenceImage | InputError | undefined>;
  /** With its parts numbered, on the grid. Call this in layer order. */
  onGrid(reference: ReferenceImage, grid: Grid): Spans;
  /** Takes back in those that were put on the grid before a restart, so that parts keep their ids. */
  recall?(earlier: Iterable<Spans>): void;
}

/** References that are all there from the start, and whose parts have their ids already. */
export function numberedReferences(
  name: string,
  layerCount: number,
  read: (layer: number) => ReferenceImage | undefined,
): References {
  return {
    name,
    layerCount,
    of: async ({ layer }) => orRefusal(() => read(layer)),
    onGrid: (reference, { width, height }) => resampleReference(reference, width, height),
  };
}

/** Puts what `of` found on the grid, or says why it cannot be. */
export function placeReference(
  references: References | undefined,
  planned: ReferenceImage | InputError | undefined,
  grid: Grid,
): { reference?: Spans; fault?: string } {
  const placed =
    planned instanceof InputError ? planned : planned && orRefusal(() => references!.onGrid(planned, grid));
  return placed instanceof InputError ? { fault: placed.message } : { reference: placed };
}

/** Bad input leaves one frame unjudged. Any other error ends the analysis. */
export function orRefusal<T>(read: () => T): T | InputError {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
