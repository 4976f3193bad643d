import type { Server } from "node:net";
import type { OPCUAServer, ServerSession } from "node-opcua-server";
import type { BuildHost } from "../build-host.ts";
import type { PrinterServer } from "./options.ts";

/** Functions that drop a server's connections, restart it and close it. Call this before it starts. */
export function connectionControls(
  server: OPCUAServer,
  buildHost: BuildHost,
): Pick<PrinterServer, "drop" | "restart" | "close"> {
  const [endpoint] = server.endpoints;
  const sessions = followSessions(server, buildHost);
  const drop = (): void => endpoint.abruptlyInterruptChannels();
  let restarted = Promise.resolve();
  let isClosing = false;
  let wake: (() => void) | undefined;

  async function goDown(downMs: number): Promise<void> {
    const suspended = server.suspendEndPoints();
    drop();
    await suspended;
    for (const { authenticationToken } of sessions)
      server.engine.closeSession(authenticationToken, true, "Terminated");
    await new Promise<void>((resolve) => {
      const cancel = buildHost.clock.after(downMs, resolve);
      wake = () => resolve(cancel());
      if (isClosing) wake();
    });
    // node-opcua adds these afresh each time that it listens.
    for (const event of ["error", "listening"])
      (Reflect.get(endpoint, "_server") as Server).removeAllListeners(event);
    await server.resumeEndPoints();
  }

  return {
    drop,
    restart(downMs) {
      drop();
      return (restarted = restarted.then(() => goDown(downMs)));
    },
    async close() {
      isClosing = true;
      wake?.();
      await Promise.allSettled([restarted]);
      await server.shutdown(0);
    },
  };
}

/** Tells the `BuildHost` who has logged in and who has gone. Returns the sessions that the server holds. */
function followSessions(server: OPCUAServer, buildHost: BuildHost): Set<ServerSession> {
  const sessions = new Set<ServerSession>();
  server.on("create_session", (session) => {
    const client = String(session.getSessionId());
    sessions.add(session);
    session
      .on("channel_aborted", () => buildHost.depart(client, true))
      .once("session_closed", (_session, _deleted, reason) => {
        sessions.delete(session);
        buildHost.depart(client, reason !== "CloseSession");
      });
  });
  server.on("session_activated", (session) => buildHost.arrive(String(session.getSessionId())));
  return sessions;
}
