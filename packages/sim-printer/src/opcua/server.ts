import { X509Certificate } from "node:crypto";
import { BedtwinError, ownIdentity, PRINTER_NAMESPACE, thumbprintOf } from "@bedtwin/scene";
import { LogLevel, setLogLevel } from "node-opcua-client";
import { OPCUAServer, type ServerSession } from "node-opcua-server";
import type { Station } from "../station.ts";
import { accessOf, restrict } from "./access.ts";
import { populate } from "./address-space.ts";
import { negotiate, watchLimits } from "./limits.ts";
import type { PrinterServer, ServerOptions } from "./options.ts";
import { reachOf } from "./reach.ts";

const MAX_CLIENTS = 50;

export async function serve(station: Station, options: ServerOptions): Promise<PrinterServer> {
  const { port = 0, store, onNote, tap, standardModel = true } = options;
  const { listenOn, names, forwarded, hosts, isSecure } = reachOf(options);
  const forwardedUrl = forwarded && `opc.tcp://${forwarded.name}:${forwarded.port}`;
  setLogLevel(LogLevel.Critic);
  const access = await accessOf(options, isSecure);
  const server = new OPCUAServer({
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
    maxConnectionsPerEndpoint: MAX_CLIENTS,
    serverCapabilities: { maxSessions: MAX_CLIENTS },
    transportSettings: { adjustTransportLimits: negotiate },
    certificateKeyPairProvider: await ownIdentity("printer", { store, hosts, onNote }),
    ...access.options,
  });
  access.install(server);
  await server.initialize();
  const [endpoint] = server.endpoints;
  // The endpoint would otherwise look for the certificate on disk.
  endpoint.setCertificateProvider(server.getCertificateChainProvider());
  const addressSpace = server.engine.addressSpace!;
  const thumbprint = thumbprintOf(new X509Certificate(server.getCertificate()));
  const printer = populate(addressSpace, station, watchLimits(server), tap);
  if (standardModel) {
    const { addStandardModel } = await import("./standard/standard-model.ts");
    await addStandardModel(printer, station, thumbprint.slice(0, 8));
  }
  restrict(addressSpace);
  const sessions = followSessions(server, station);

  await server.start().catch((cause: NodeJS.ErrnoException) => {
    throw cannotListen(listenOn, port, cause);
  });
  let restarted = Promise.resolve();
  let wake: (() => void) | undefined;
  const drop = (): void => endpoint.abruptlyInterruptChannels();
  return {
    address: forwardedUrl ?? `opc.tcp://${names[0]}:${endpoint.port}`,
    port: endpoint.port,
    isSecure,
    thumbprint,
    drop,
    restart(downMs) {
      drop();
      return (restarted = restarted.then(async () => {
        const suspended = server.suspendEndPoints();
        drop();
        await suspended;
        for (const { authenticationToken } of sessions)
          server.engine.closeSession(authenticationToken, true, "Terminated");
        await new Promise<void>((resolve) => {
          const cancel = station.clock.after(downMs, resolve);
          wake = () => resolve(cancel());
        });
        await server.resumeEndPoints();
      }));
    },
    async close() {
      wake?.();
      await Promise.allSettled([restarted]);
      await server.shutdown(0);
    },
  };
}

/** Tells the station who has logged in and who has gone. Returns the sessions that the server holds. */
function followSessions(server: OPCUAServer, station: Station): Set<ServerSession> {
  const sessions = new Set<ServerSession>();
  server.on("create_session", (session) => {
    const client = String(session.getSessionId());
    sessions.add(session);
    session
      .on("channel_aborted", () => station.depart(client, true))
      .once("session_closed", () => (sessions.delete(session), station.depart(client, false)));
  });
  server.on("session_activated", (session) => station.arrive(String(session.getSessionId())));
  return sessions;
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
