import { X509Certificate } from "node:crypto";
import { ownIdentity, PRINTER_NAMESPACE, thumbprintOf } from "@bedtwin/protocol";
import { BedtwinError } from "@bedtwin/scene";
import { LogLevel, setLogLevel } from "node-opcua-client";
import type { BuildHost } from "../build-host.ts";
import { serverAccessOf, restrict } from "./access.ts";
import { addPrinterNodes } from "./address-space.ts";
import { listenAddressOf } from "./listen-address.ts";
import {
  BEFORE_LOGIN,
  HISTORY,
  MAX_METHODS_A_REQUEST,
  MAX_SESSIONS,
  negotiateLimits,
  widenEventQueues,
} from "./limits.ts";
import type { PrinterServer, ServerOptions } from "./options.ts";
import { limitPendingLogins } from "./pending-logins.ts";
import { connectionControls } from "./connection-controls.ts";
import { ThrottledServer } from "./throttled-server.ts";
import { answerWithoutCopies } from "./uncopied-answers.ts";

export async function serve(buildHost: BuildHost, options: ServerOptions): Promise<PrinterServer> {
  const { port = 0, store, onNote, tap, standardModel = true } = options;
  const { listenOn, names, forwarded, hosts, isSecure } = listenAddressOf(options);
  const forwardedUrl = forwarded && `opc.tcp://${forwarded.name}:${forwarded.port}`;
  setLogLevel(LogLevel.Critic);
  const access = await serverAccessOf(options, isSecure);
  const server = new ThrottledServer({
    host: listenOn,
    port,
    hostname: names[0],
    alternateHostname: names.slice(1),
    advertisedEndpoints: forwardedUrl,
    serverInfo: {
      applicationUri: PRINTER_NAMESPACE,
      productUri: "urn:bedtwin",
      applicationName: "bedtwin printer",
    },
    buildInfo: { productName: "bedtwin printer", manufacturerName: "bedtwin" },
    // Room for those that are being closed, so that a client that has not logged in keeps no other out.
    maxConnectionsPerEndpoint: MAX_SESSIONS + 2 * BEFORE_LOGIN.connections,
    // A sample rate of 0 lets a subscriber hear of every change.
    serverCapabilities: {
      maxSessions: MAX_SESSIONS,
      maxHistoryContinuationPoints: HISTORY.continuationPoints,
      minSupportedSampleRate: 0,
      operationLimits: {
        maxNodesPerMethodCall: MAX_METHODS_A_REQUEST,
        maxNodesPerHistoryReadData: HISTORY.nodesPerRequest,
        maxNodesPerHistoryReadEvents: HISTORY.nodesPerRequest,
      },
    },
    transportSettings: { adjustTransportLimits: negotiateLimits },
    certificateKeyPairProvider: await ownIdentity("printer", { store, hosts, onNote }),
    ...access.options,
  });
  access.install(server);
  server.on("request", widenEventQueues);
  await server.initialize();
  const [endpoint] = server.endpoints;
  // The endpoint would otherwise look for the certificate on disk.
  endpoint.setCertificateProvider(server.getCertificateChainProvider());
  const addressSpace = server.engine.addressSpace!;
  const thumbprint = thumbprintOf(new X509Certificate(server.getCertificate()));
  const printer = addPrinterNodes(addressSpace, buildHost, tap);
  if (standardModel) {
    const { addStandardModel } = await import("./standard/standard-model.ts");
    await addStandardModel(server.engine, printer, buildHost, thumbprint.slice(0, 8));
  }
  restrict(addressSpace);
  limitPendingLogins(server);
  answerWithoutCopies(server);
  const switches = connectionControls(server, buildHost);

  await server.start().catch((cause: NodeJS.ErrnoException) => {
    throw cannotListen(listenOn, port, cause);
  });
  return {
    address: forwardedUrl ?? `opc.tcp://${names[0]}:${endpoint.port}`,
    port: endpoint.port,
    isSecure,
    thumbprint,
    ...switches,
  };
}

function cannotListen(host: string, port: number, cause: NodeJS.ErrnoException): BedtwinError {
  const { code = cause.message } = cause;
  if (code === "EADDRINUSE") {
    const message = `Port ${port} is in use. Choose another with --port, or --port 0 for any free one.`;
    return new BedtwinError("port-in-use", message, { cause });
  }
  const next =
    code === "EACCES" ? "Choose a higher --port" : "--host must be one of this computer's addresses";
  return new BedtwinError("cannot-listen", `Cannot listen on ${host}, port ${port} (${code}). ${next}.`, {
    cause,
  });
}
