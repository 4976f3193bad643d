import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import { InputError } from "@bedtwin/scene";
import type { InMemoryCertificateKeyPairProvider } from "node-opcua-common";
import { ownHost } from "./access.ts";
import { pkiPath, unlessMissing, writePkiFile } from "./folder.ts";
import { isCurrent } from "./trust-list.ts";

export type Application = "printer" | "monitor" | "viewer";

export interface IdentityOptions {
  /** Where the certificate is kept. Without a store it lasts as long as the process. */
  store?: string;
  /** Every name and address that the certificate must vouch for. */
  hosts?: string[];
  /** Told when a certificate had to be replaced, since its peers must then trust it anew. */
  onNote?(note: string): void;
}

const VALID_DAYS = 3650;
const fleeting = new Map<string, Promise<string>>();

/** An application's own certificate and key, made on first use. Its URI is `urn:bedtwin:APPLICATION`. */
export async function ownIdentity(
  application: Application,
  { store, hosts = [], onNote }: IdentityOptions = {},
): Promise<InMemoryCertificateKeyPairProvider> {
  let pem: string;
  if (store === undefined) {
    const key = [application, ...hosts].join(" ");
    if (!fleeting.has(key)) fleeting.set(key, makePem(application, hosts));
    pem = await fleeting.get(key)!;
  } else {
    pem = await storedPem(application, store, { hosts, onNote });
  }
  const { InMemoryCertificateKeyPairProvider } = await import("./opcua-classes.ts");
  return new InMemoryCertificateKeyPairProvider([new X509Certificate(pem).raw], {
    hidden: createPrivateKey(pem),
  });
}

/** A store's certificate and key as PEM. They share a file, so that no crash or second process can leave them unmatched. */
export async function storedPem(
  application: Application,
  store: string,
  { hosts = [], onNote }: Omit<IdentityOptions, "store">,
): Promise<string> {
  const name = `own/${application}.key.pem`;
  const kept = await readFile(pkiPath(store, name), "utf8").catch(unlessMissing);
  const old = kept === undefined ? undefined : certificateIn(kept, pkiPath(store, name));
  const unnamed = hosts.filter((host) => !(isIP(host) ? old?.checkIP(host) : old?.checkHost(host)));
  if (old && isCurrent(old) && unnamed.length === 0) return kept!;

  // With the old names too, going back to an earlier host needs no further certificate.
  const oldHosts = old?.subjectAltName?.match(/(?<=DNS:|IP Address:)[^,]+/g) ?? [];
  const pem = await makePem(application, [...hosts, ...oldHosts]);
  await writePkiFile(store, name, pem);
  await writePkiFile(store, `own/${application}.der`, new X509Certificate(pem).raw);
  const fault = unnamed.length > 0 ? `did not name ${unnamed.join(", ")}` : "was out of date";
  if (old)
    onNote?.(`The ${application}'s certificate ${fault}, so it has a new one. Its peers must trust that.`);
  return pem;
}

function certificateIn(pem: string, path: string): X509Certificate {
  try {
    const certificate = new X509Certificate(pem);
    if (certificate.checkPrivateKey(createPrivateKey(pem))) return certificate;
  } catch {
    // OpenSSL's own words would not help.
  }
  throw new InputError(
    "bad-store",
    `${path} is not a certificate and its key. Delete it to have new ones made.`,
  );
}

async function makePem(application: Application, hosts: string[]): Promise<string> {
  const crypto = await import("node-opcua-crypto/web");
  const names = [...new Set([ownHost(), ...hosts])];
  const privateKey = await crypto.generatePrivateKey(2048);
  const { cert } = await crypto.createSelfSignedCertificate({
    privateKey,
    subject: `/CN=bedtwin ${application}/O=bedtwin`,
    applicationUri: `urn:bedtwin:${application}`,
    dns: names.filter((name) => !isIP(name)),
    ip: names.filter((name) => isIP(name)),
    // A peer whose clock is behind would refuse a certificate that begins now.
    // oxlint-disable-next-line no-restricted-globals -- Certificates live in real time.
    notBefore: new Date(Date.now() - 86_400_000),
    validity: VALID_DAYS,
    purpose: crypto.CertificatePurpose.ForApplication,
  });
  return `${cert}${(await crypto.privateKeyToPEM(privateKey)).privPem}\n`;
}
