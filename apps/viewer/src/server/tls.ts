import { X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { bareHost, storedPem } from "@bedtwin/protocol";
import { InputError } from "@bedtwin/scene";
import type { ViewerAccess } from "./access-control.ts";

export interface Transport {
  /** It is not listening yet. */
  server: Server;
  scheme: "http" | "https";
  /** Of a self-signed certificate: the SHA-256 that a browser shows beside its warning. */
  fingerprint?: string;
}

/** Plain on loopback; elsewhere encrypted, with the user's certificate or else the store's own. */
export async function transportOf(
  access: ViewerAccess,
  store: string,
  certificate?: string,
): Promise<Transport> {
  if (!access.isEncrypted) return { server: createServer(), scheme: "http" };
  if (certificate === undefined) {
    const pem = await storedPem("viewer", store, { hosts: [bareHost(access.name)] });
    return { ...encrypted(pem), fingerprint: new X509Certificate(pem).fingerprint256 };
  }
  try {
    return encrypted(await readFile(certificate, "utf8"));
  } catch (cause) {
    const problem = `Cannot serve with ${certificate} (${(cause as NodeJS.ErrnoException).code})`;
    const help = "Name one PEM file with both the certificate and its key, without a passphrase.";
    throw new InputError("bad-certificate", `${problem}. ${help}`, { cause });
  }
}

function encrypted(pem: string): Transport {
  // Node would take empty text for no certificate, and fail only at each handshake.
  return { server: createTlsServer({ key: Buffer.from(pem), cert: Buffer.from(pem) }), scheme: "https" };
}
