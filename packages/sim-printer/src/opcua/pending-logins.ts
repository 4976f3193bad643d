import type { Socket } from "node:net";
import type { OPCUAServer } from "node-opcua-server";
import { BEFORE_LOGIN } from "./limits.ts";
import { addressOf, onEachSocket } from "./sockets.ts";

/**
 * Bounds what clients that have not logged in can make the printer hold. node-opcua 2.182 lets each send messages of
 * the full size, and never reclaims a channel whose session was created but not activated. Later versions need Node 22.
 */
export function limitPendingLogins(server: OPCUAServer): void {
  /** By remote address, oldest first. */
  const pending = new Map<string, Socket>();
  onEachSocket(server, (socket, key) => {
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
