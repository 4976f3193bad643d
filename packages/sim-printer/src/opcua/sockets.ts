import type { Server, Socket } from "node:net";
import type { OPCUAServer } from "node-opcua-server";

/** Hears of each connection before node-opcua does, which keeps its sockets private. */
export function onEachSocket(server: OPCUAServer, listener: (socket: Socket, address: string) => void): void {
  const tcpServer = Reflect.get(server.endpoints[0], "_server") as Server;
  tcpServer.prependListener("connection", (socket) => listener(socket, addressOf(socket)));
}

/** The same for a socket and for the channel on it. */
export function addressOf({
  remoteAddress,
  remotePort,
}: Pick<Socket, "remoteAddress" | "remotePort">): string {
  return `${remoteAddress} ${remotePort}`;
}
