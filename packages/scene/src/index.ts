export * from "./errors.ts";
export * from "./few.ts";
export * from "./grid.ts";
export * from "./outline.ts";
export * from "./output-file.ts";
export * from "./spans.ts";
export * from "./vocabulary.ts";

export * from "./machine/built-in.ts";
export * from "./machine/calibration.ts";
export * from "./machine/look.ts";
export * from "./machine/machine.ts";
export * from "./machine/mask-projector.ts";
export * from "./machine/rectifier.ts";
export * from "./machine/resampler.ts";
export * from "./machine/sensor.ts";

export * from "./geometry/mesh/mesh-solid.ts";
export * from "./geometry/read-model.ts";
export * from "./geometry/repair/repair.ts";
export * from "./geometry/section/area.ts";
export * from "./geometry/section/rasterise.ts";
export * from "./geometry/slicing/model-stack.ts";
export * from "./geometry/slicing/plan-stack.ts";
export { readReferenceLayer } from "./geometry/slicing/reference-layer.ts";
export type { Pictures, SectionAreas, Stack } from "./geometry/slicing/stack.ts";
export * from "./geometry/slicing/write-references.ts";
export type * from "./geometry/solid.ts";

export type * from "./plan/plan.ts";
export * from "./plan/plan-build.ts";
export { conform } from "./scenario/conform.ts";
export { readDocument } from "./scenario/document.ts";
export * from "./scenario/intervention.ts";
export { checkPartsExist, findMachine, findPath, type Locate, parseScenario } from "./scenario/parse.ts";
export type { PartInput, PartSpec } from "./scenario/part.ts";
export * from "./scenario/read.ts";
export * from "./scenario/scenario.ts";
export * from "./scenario/link.ts";
export type { Shape } from "./scenario/shape.ts";

export type { BitLayout } from "./image/bit-layout.ts";
export type { ImageSource } from "./image/decode.ts";
export * from "./image/frame-format.ts";
export { encodeGrey, readGreyImage } from "./image/grey.ts";
export * from "./image/layer-folder.ts";
export * from "./image/layer-names.ts";
export * from "./image/part-numbering.ts";
export { loadSharp } from "./image/sharp.ts";
export * from "./image/png.ts";
export { readReferenceImage, type ReferenceImage, resampleReference } from "./image/reference.ts";

export * from "./protocol.ts";
export type * from "./recording.ts";
export * from "./rsa-self-test.ts";
export { FieldError } from "./scenario/field-error.ts";

export * from "./pki/access.ts";
export * from "./pki/folder.ts";
export * from "./pki/gatekeeper.ts";
export * from "./pki/identity.ts";
export * from "./pki/revocation.ts";
export { type Peer, PEER_KINDS, type PeerKind, thumbprintOf, TrustList } from "./pki/trust-list.ts";
export * from "./child-process.ts";
export * from "./scenario/write.ts";
export { fold, suggest } from "./scenario/nearest.ts";
export * from "./command-line.ts";
export * from "./image/patch.ts";
export * from "./recent-masks.ts";
