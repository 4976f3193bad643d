import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/** A forwarded port in front of a printer. It can be cut, shut or pointed at another, and keeps what its clients sent. */
export async function relayTo(printer) {
  const sockets = new Set();
  const relay = {
    printer,
    sent: [],
    isOpen: () => true,
    cut: () => sockets.forEach((socket) => socket.destroy()),
  };
  const server = createServer((near) => {
    if (!relay.isOpen()) return void near.destroy();
    const far = connect(relay.printer.port, "127.0.0.1");
    for (const socket of [near, far])
      sockets.add(socket.on("error", () => {}).on("close", () => [near.end(), far.end()]));
    near
      .on("data", (bytes) => relay.sent.push(bytes))
      .pipe(far)
      .pipe(near);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void (relay.cut(), server.close()));
  await once(server, "listening");
  return Object.assign(relay, { address: `opc.tcp://127.0.0.1:${server.address().port}` });
}
