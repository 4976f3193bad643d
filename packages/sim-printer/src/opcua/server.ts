import { hostname } from "node:os";
import { BedtwinError, PRINTER_NAMESPACE } from "@bedtwin/scene";
import { LogLevel, MessageSecurityMode, SecurityPolicy, setLogLevel } from "node-opcua-client";
import { InMemoryCertificateKeyPairProvider, InMemoryCertificateStore } from "node-opcua-common";
import { OPCUAServer, type OPCUAServerOptions } from "node-opcua-server";
import type { Controller } from "../controller.ts";
import { populate } from "./address-space.ts";
import { handlers, readers } from "./nodes.ts";

const HOST = "127.0.0.1";

export interface PrinterServer {
  address: string;
  /** Settles when no client has a session. */
  vacant(): Promise<void>;
  close(): Promise<void>;
}

/** Serves a controller on loopback. Port 0 takes a free one. */
export async function serve(controller: Controller, port: number): Promise<PrinterServer> {
  setLogLevel(LogLevel.Critic);
  const server = new OPCUAServer({
    host: HOST,
    hostname: HOST,
    port,
    serverInfo: { applicationUri: PRINTER_NAMESPACE, productUri: "urn:bedtwin", applicationName: "bedtwin" },
    buildInfo: { productName: "bedtwin printer", manufacturerName: "bedtwin" },
    securityModes: [MessageSecurityMode.None],
    securityPolicies: [SecurityPolicy.None],
    maxConnectionsPerEndpoint: 50,
    serverCapabilities: { maxSessions: 50 },
    ...(await certificatesInMemory()),
  });
  await server.initialize();
  // The endpoint would otherwise look for the certificate on disk.
  server.endpoints[0].setCertificateProvider(server.getCertificateChainProvider());
  populate(server.engine.addressSpace!, readers(controller), handlers(controller));

  const clients = new Set<string>();
  let onVacant: (() => void) | undefined;
  server.on("create_session", (session) => {
    const client = String(session.getSessionId());
    const gone = (): void => {
      controller.leave(client, "disconnected");
      clients.delete(client);
      if (clients.size === 0) onVacant?.();
    };
    clients.add(client);
    session.on("channel_aborted", gone).once("session_closed", gone);
  });

  try {
    await server.start();
  } catch (cause) {
    throw cannotListen(port, cause as NodeJS.ErrnoException);
  }
  return {
    address: `opc.tcp://${HOST}:${server.endpoints[0].port}`,
    vacant: () => new Promise((resolve) => (clients.size === 0 ? resolve() : (onVacant = resolve))),
    close: () => server.shutdown(0),
  };
}

/** OPC UA wants a certificate even where nothing is encrypted. This one lasts as long as the process. */
async function certificatesInMemory(): Promise<OPCUAServerOptions> {
  const certificateKeyPairProvider = new InMemoryCertificateKeyPairProvider();
  await certificateKeyPairProvider.ensureCertificateExists({
    subject: "/CN=bedtwin printer",
    applicationUri: PRINTER_NAMESPACE,
    dns: ["localhost", hostname()],
    ip: [HOST],
  });
  // Without these, node-opcua makes stores in the home folder. It takes this kind, though its types ask for those.
  const store = (): never => new InMemoryCertificateStore() as never;
  return { certificateKeyPairProvider, serverCertificateManager: store(), userCertificateManager: store() };
}

function cannotListen(port: number, cause: NodeJS.ErrnoException): BedtwinError {
  const isBusy = cause.code === "EADDRINUSE";
  const problem = isBusy
    ? `Port ${port} is in use`
    : `Cannot listen on port ${port} (${cause.code ?? cause.message})`;
  return new BedtwinError(
    isBusy ? "port-in-use" : "cannot-listen",
    `${problem}. Choose another with --port, or --port 0 for any free one.`,
    { cause },
  );
}
