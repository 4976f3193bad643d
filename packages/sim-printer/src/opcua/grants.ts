import { X509Certificate } from "node:crypto";
import {
  type Peer,
  type Role,
  type AccessCheck,
  thumbprintOf,
  TrustList,
  whenRevoked,
} from "@bedtwin/protocol";
import type { OPCUAServer, ServerSession } from "node-opcua-server";

/** What a login or a certificate was let in as. */
export interface Grant {
  role?: Role;
  holds: AccessCheck;
}

/** Ties each session to what was proved for it, and never to the name in a certificate, which its maker chose. */
export class Grants {
  readonly #latest = new Map<string, Grant>();
  readonly #ofToken = new WeakMap<object, Grant | undefined>();

  addLogin(name: string, grant: Grant): void {
    this.#latest.set(`name ${name}`, grant);
  }

  addPeer(peer: Peer, store: string): void {
    const holds = (): Promise<boolean> => new TrustList(store).stillTrusts(peer);
    this.#latest.set(`${peer.kind} ${peer.thumbprint}`, { role: peer.role, holds });
  }

  /** Of a session's user. A later login under the same name changes nothing for it. */
  ofUser(token: object): Grant | undefined {
    if (!this.#ofToken.has(token)) {
      const { certificateData, userName } = token as { certificateData?: Buffer; userName?: string };
      const ofName = userName ? this.#latest.get(`name ${userName}`) : undefined;
      this.#ofToken.set(token, certificateData ? this.#ofCertificate("user", certificateData) : ofName);
    }
    return this.#ofToken.get(token);
  }

  /** Ends a session, with its subscriptions and its socket, once its user or its application is no longer let in. */
  enforce(server: OPCUAServer, onEnded: () => void): void {
    const stops = new WeakMap<ServerSession, () => void>();
    server.on("create_session", (session) => session.once("session_closed", () => stops.get(session)?.()));
    server.on("session_activated", (session) => {
      const application = session.channel?.clientCertificate;
      const standings = [
        application?.length ? this.#ofCertificate("client", application) : undefined,
        this.ofUser(session.userIdentityToken!),
      ].flatMap((grant) => grant?.holds ?? []);
      const end = (): void => {
        const { channel, authenticationToken } = session;
        server.engine.closeSession(authenticationToken, true, "Terminated");
        channel?.abruptlyInterrupt();
        onEnded();
      };
      // A session may be activated again, as another user.
      stops.get(session)?.();
      if (standings.length > 0) stops.set(session, whenRevoked(standings, end));
    });
  }

  #ofCertificate(kind: Peer["kind"], bytes: Buffer): Grant | undefined {
    return this.#latest.get(`${kind} ${thumbprintOf(new X509Certificate(bytes))}`);
  }
}
