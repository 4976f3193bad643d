import { X509Certificate } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import type { Peer, PeerKind, Role } from "@bedtwin/protocol";
import { Command, Option } from "commander";
import { storeOption } from "../flags.ts";
import { type JsonFlag, report } from "../output.ts";
import { roleOption } from "../role-option.ts";
import { printable, table } from "../table.ts";

interface Flags extends JsonFlag {
  store: string;
  as?: PeerKind;
  role?: Role;
  revoke?: boolean;
}

/** With fewer digits, an attacker who has seen the real certificate could make one whose thumbprint matches. */
const LEAST_DIGITS = 16;

export function trust(): Command {
  return new Command("trust")
    .description("List certificates, or trust one that was rejected")
    .argument("[certificate]", "its thumbprint, or a DER or PEM file")
    .addOption(
      new Option("--as <kind>", "whose it is; needed for a file").choices(["server", "client", "user"]),
    )
    .addOption(roleOption("what a user's certificate allows; observer by default"))
    .addOption(new Option("--revoke", "stop trusting it").conflicts("role"))
    .addOption(storeOption())
    .action(async (named: string | undefined, flags: Flags) => {
      const { InputError } = await import("@bedtwin/scene");
      const { TrustList } = await import("@bedtwin/protocol");
      const list = new TrustList(flags.store);
      const refuse = (message: string): never => {
        throw new InputError("bad-certificate", message);
      };
      const peers = await list.list();
      if (named === undefined) {
        if (flags.revoke || flags.role) refuse('Name the certificate. "bedtwin trust" alone lists them.');
        const listed = peers.filter(({ kind }) => kind === (flags.as ?? kind));
        return report(flags, { certificates: listed.map(fieldsOf) }, () => listing(listed, flags.store));
      }
      const wanted = flags.as ?? (flags.role && "user");
      if (flags.role && wanted !== "user") refuse("Only a user has a role. Leave out --role or --as.");
      const { kind, certificate } = existsSync(named)
        ? inFile(named, wanted, refuse)
        : among(peers, named, wanted, refuse);
      const peer = await (flags.revoke
        ? list.reject(kind, certificate)
        : list.trust(kind, certificate, flags.role));
      report(flags, { certificates: [fieldsOf(peer)] }, () =>
        printable(`The ${kind} "${peer.subject}" is now ${statusOf(peer)}.`),
      );
    });
}

type Choice = Pick<Peer, "kind" | "certificate">;

function inFile(path: string, kind: PeerKind | undefined, refuse: (message: string) => never): Choice {
  if (!kind) return refuse(`Say whose certificate ${path} is: --as server, --as client or --as user.`);
  try {
    return { kind, certificate: new X509Certificate(readFileSync(path)) };
  } catch {
    return refuse(`${path} is not a certificate. Give one in DER or PEM form.`);
  }
}

function among(
  peers: Peer[],
  text: string,
  kind: PeerKind | undefined,
  refuse: (message: string) => never,
): Choice {
  // Other programs show a thumbprint in capitals, or in pairs.
  const digits = text.replaceAll(/[:\s]/g, "").toLowerCase();
  if (!/^[\da-f]+$/.test(digits) || digits.length < LEAST_DIGITS)
    return refuse(
      `"${text}" is neither a file nor a thumbprint. Give at least ${LEAST_DIGITS} of its digits.`,
    );
  const found = peers.filter(
    (peer) => peer.thumbprint.startsWith(digits) && peer.kind === (kind ?? peer.kind),
  );
  if (found.length === 1) return found[0];
  return refuse(
    found.length === 0
      ? `This store has seen no ${kind ? `${kind} ` : ""}certificate ${digits}. Check --store, or let its owner try to connect first.`
      : `${digits} was shown as ${found.map((peer) => peer.kind).join(" and ")}. Choose one with --as.`,
  );
}

function fieldsOf({ thumbprint, kind, isTrusted, role, subject, certificate }: Peer): object {
  return { thumbprint, kind, trusted: isTrusted, role, subject, validTo: new Date(certificate.validTo) };
}

function statusOf({ isTrusted, role }: Peer): string {
  return isTrusted ? `trusted${role ? ` as an ${role}` : ""}` : "rejected";
}

function listing(peers: Peer[], store: string): string {
  if (peers.length === 0) return `${store} has neither trusted nor rejected any certificate.`;
  const rows = peers.map((peer) => [peer.thumbprint, peer.kind, statusOf(peer), peer.subject]);
  return table(["Thumbprint", "Of a", "Is", "Subject"], rows).join("\n");
}
