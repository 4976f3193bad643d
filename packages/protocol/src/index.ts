export * from "./nodes.ts";
export * from "./rsa-self-test.ts";
export * from "./pki/access.ts";
export * from "./pki/folder.ts";
export * from "./pki/trust-list-manager.ts";
export * from "./pki/identity.ts";
export * from "./pki/revocation.ts";
export { type Peer, type PeerKind, thumbprintOf, TrustList } from "./pki/trust-list.ts";
export * from "./large-values.ts";
