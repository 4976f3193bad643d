import { X509Certificate } from "node:crypto";
import { commandLine } from "@bedtwin/scene";
import type { ICertificateStore } from "node-opcua-common";
import { isCurrent, type Peer, type PeerKind, TrustList } from "./trust-list.ts";

export interface CertificateCheckOptions {
  store: string;
  kind: PeerKind;
  /** Hears of every certificate that is shown. `problem` says why it was refused, and what to do about it. */
  onPeer?(peer: Peer, problem: string | undefined): void;
}

/** A certificate manager for node-opcua that admits only what a store's trust list holds. */
export async function trustListManager({
  store,
  kind,
  onPeer,
}: CertificateCheckOptions): Promise<ICertificateStore> {
  const { InMemoryCertificateStore, StatusCodes } = await import("./opcua-classes.ts");
  type Status = (typeof StatusCodes)["Good"];

  async function check(chain: Buffer | Buffer[]): Promise<Status> {
    // Of a chain, this reads the first: the peer's own.
    const peer = await new TrustList(store).meet(kind, new X509Certificate([chain].flat()[0]));
    const { isTrusted, certificate, subject, thumbprint } = peer;
    const whose = `The ${kind} certificate "${subject}"`;
    if (!isCurrent(certificate)) {
      const { validFrom, validTo } = certificate;
      onPeer?.(peer, `${whose} is valid only from ${validFrom} to ${validTo}. Renew it, or set the clock.`);
      return StatusCodes.BadCertificateTimeInvalid;
    }
    const command = commandLine("trust", thumbprint, "--store", store);
    onPeer?.(peer, isTrusted ? undefined : `${whose} is not trusted. If you know it, run: ${command}`);
    return isTrusted ? StatusCodes.Good : StatusCodes.BadCertificateUntrusted;
  }

  return Object.assign(new InMemoryCertificateStore({ autoAcceptUnknown: false }), {
    /** node-opcua awaits the result for an application, and wants a callback for a user. */
    async checkCertificate(chain: Buffer | Buffer[], callback?: (error: null, status: Status) => void) {
      const status = await check(chain).catch(() => StatusCodes.BadCertificateInvalid);
      callback?.(null, status);
      return status;
    },
  });
}
