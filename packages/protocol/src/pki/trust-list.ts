import { X509Certificate } from "node:crypto";
import { readdir, readFile, rm, stat } from "node:fs/promises";
import { type Role, ROLES } from "./access.ts";
import { pkiPath, unlessMissing, writePkiFile } from "./folder.ts";

/** Who showed a certificate: a printer to a monitor, a program to a printer, or a person logging in. */
const PEER_KINDS = ["server", "client", "user"] as const;
export type PeerKind = (typeof PEER_KINDS)[number];

export interface Peer {
  /** The certificate's SHA-1 in hexadecimal, as OPC UA programs show it. */
  thumbprint: string;
  kind: PeerKind;
  isTrusted: boolean;
  /** A trusted user's. */
  role?: Role;
  subject: string;
  certificate: X509Certificate;
}

type ListName = Pick<Peer, "kind" | "isTrusted" | "role">;

const LISTS: ListName[] = [
  ...PEER_KINDS.map((kind) => ({ kind, isTrusted: false })),
  { kind: "server", isTrusted: true },
  { kind: "client", isTrusted: true },
  ...ROLES.map((role) => ({ kind: "user" as const, isTrusted: true, role })),
];

/** Of each kind. Unknown clients must not be able to fill the disk. */
const MAX_REJECTED = 100;

/**
 * The certificates that a store trusts, and those that it has turned away. Each is trusted for itself, byte for
 * byte, and never for its issuer. The files are read at every check, so a change counts at once.
 */
export class TrustList {
  readonly #store: string;

  constructor(store: string) {
    this.#store = store;
  }

  /** What is known of a certificate. An unknown one is put among the rejected, for someone to look at. */
  async meet(kind: PeerKind, certificate: X509Certificate): Promise<Peer> {
    for (const list of LISTS.filter((each) => each.kind === kind).toReversed())
      if (await this.#holds(list, certificate)) return peerOf(list, certificate);
    const list = { kind, isTrusted: false };
    await this.#makeRoom(list);
    await writePkiFile(this.#store, nameOf(list, certificate), certificate.raw);
    return peerOf(list, certificate);
  }

  /** Whether a peer that was let in would be let in again, in the same role. */
  async stillTrusts(peer: Peer): Promise<boolean> {
    return peer.isTrusted && isCurrent(peer.certificate) && this.#holds(peer, peer.certificate);
  }

  async list(): Promise<Peer[]> {
    const peers: Peer[] = [];
    for (const list of LISTS) {
      for (const path of await this.#files(list))
        peers.push(peerOf(list, new X509Certificate(await readFile(path))));
    }
    return peers;
  }

  /** A user is an observer unless given another role. */
  trust(kind: PeerKind, certificate: X509Certificate, role: Role = "observer"): Promise<Peer> {
    return this.#moveTo({ kind, isTrusted: true, ...(kind === "user" && { role }) }, certificate);
  }

  reject(kind: PeerKind, certificate: X509Certificate): Promise<Peer> {
    return this.#moveTo({ kind, isTrusted: false }, certificate);
  }

  async #holds(list: ListName, certificate: X509Certificate): Promise<boolean> {
    const bytes = await readFile(this.#path(list, certificate)).catch(unlessMissing);
    return bytes?.equals(certificate.raw) ?? false;
  }

  async #moveTo(list: ListName, certificate: X509Certificate): Promise<Peer> {
    // It stays where it is meant to be, so that trusting it twice ends no session.
    for (const other of LISTS.filter((each) => each.kind === list.kind && folderOf(each) !== folderOf(list)))
      await rm(this.#path(other, certificate), { force: true });
    await writePkiFile(this.#store, nameOf(list, certificate), certificate.raw);
    return peerOf(list, certificate);
  }

  async #makeRoom(list: ListName): Promise<void> {
    const files = await Promise.all(
      (await this.#files(list)).map(async (path) => ({
        path,
        ms: (await stat(path).catch(unlessMissing))?.mtimeMs ?? 0,
      })),
    );
    for (const { path } of files.sort((a, b) => b.ms - a.ms).slice(MAX_REJECTED - 1))
      await rm(path, { force: true });
  }

  async #files(list: ListName): Promise<string[]> {
    const folder = folderOf(list);
    const names = (await readdir(pkiPath(this.#store, folder)).catch(unlessMissing)) ?? [];
    return names
      .filter((name) => /^[\da-f]{40}\.der$/.test(name))
      .map((name) => pkiPath(this.#store, folder, name));
  }

  #path(list: ListName, certificate: X509Certificate): string {
    return pkiPath(this.#store, nameOf(list, certificate));
  }
}

export function thumbprintOf({ fingerprint }: X509Certificate): string {
  return fingerprint.replaceAll(":", "").toLowerCase();
}

export function isCurrent({ validFrom, validTo }: X509Certificate): boolean {
  // oxlint-disable-next-line no-restricted-globals -- Certificates live in real time.
  return Date.parse(validFrom) <= Date.now() && Date.now() <= Date.parse(validTo);
}

function folderOf({ kind, isTrusted, role }: ListName): string {
  return `${isTrusted ? "trusted" : "rejected"}/${role ?? kind}s`;
}

function nameOf(list: ListName, certificate: X509Certificate): string {
  return `${folderOf(list)}/${thumbprintOf(certificate)}.der`;
}

function peerOf(list: ListName, certificate: X509Certificate): Peer {
  // Node escapes control characters in a name, and parts its fields with new lines.
  const subject = (certificate.subject ?? "").replaceAll("\n", ", ");
  return { thumbprint: thumbprintOf(certificate), ...list, subject, certificate };
}
