import type { Server, Socket } from "node:net";
import type { OPCUAServer } from "node-opcua-server";
import { BEFORE_LOGIN } from "./limits.ts";

/**
 * Bounds what clients that have not logged in can make the printer hold. node-opcua 2.182 lets each send messages of
 * the full size, and never reclaims a channel whose session was created but not activated. Later versions need Node 22.
 */
export function limitPendingLogins(server: OPCUAServer): void {
  /** By remote address, oldest first. */
  const pending = new Map<string, Socket>();
  const listener = Reflect.get(server.endpoints[0], "_server") as Server;
  listener.prependListener("connection", (socket) => {
    const key = addressOf(socket);
    pending.set(key, socket);
    socket.once("close", () => pending.get(key) === socket && pending.delete(key));
    socket.on("data", function count() {
      if (!pending.has(key)) socket.off("data", count);
      else if (socket.bytesRead > BEFORE_LOGIN.bytes) socket.destroy();
    });
    if (pending.size <= BEFORE_LOGIN.connections) return;
    const [[oldestKey, oldest]] = pending;
    pending.delete(oldestKey);
    oldest.destroy();
  });
  server.on("session_activated", ({ channel }) => channel && pending.delete(addressOf(channel)));
}

function addressOf({ remoteAddress, remotePort }: Pick<Socket, "remoteAddress" | "remotePort">): string {
  return `${remoteAddress} ${remotePort}`;
}
