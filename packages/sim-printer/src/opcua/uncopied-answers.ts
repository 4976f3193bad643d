// node-opcua copies a frame into a message and then into chunks, for each client, and the garbage costs more than the
// sending. Where nothing is signed, the same bytes can go out as headers between views of the frame itself.
import type { Socket } from "node:net";
import { opcuaInternal } from "@bedtwin/protocol";
import { sumBy } from "@bedtwin/scene";
import { CallResponse, MessageChunker, MessageSecurityMode, StatusCodes } from "node-opcua-client";
import type { OPCUAServer } from "node-opcua-server";
import { addressOf, onEachSocket } from "./sockets.ts";

type Stream = Extract<Parameters<CallResponse["encode"]>[0], { buffer: Buffer }>;
type ChunkManager = NonNullable<ReturnType<MessageChunker["prepareChunk"]>["chunkManager"]>;

/** A byte string shorter than this is quicker to copy. */
const LEAST_SHARED_BYTES = 4096;
/** Of an unsigned chunk: its type, size, channel and token, and then its sequence number and request. */
const HEADER = { messageBytes: 16, bytes: 24 };

const { BinaryStream } = opcuaInternal<{
  BinaryStream: { createGrowable(bytes: number, mostBytes: number): Stream };
}>("node-opcua-binary-stream");
const { encodeExpandedNodeId } = opcuaInternal<{ encodeExpandedNodeId(id: unknown, stream: Stream): void }>(
  "node-opcua-basic-types",
);

/** The answers that are to be sent in this way. Every other message in the process is left to node-opcua. */
const destinations = new WeakMap<object, Socket>();
let isPatched = false;

/** The bytes that a method returns must not change afterwards, since a slow client is sent them later. */
export function answerWithoutCopies(server: OPCUAServer): void {
  if (!isPatched) patchChunker();
  const sockets = new Map<string, Socket>();
  onEachSocket(server, (socket, address) => {
    sockets.set(address, socket);
    socket.once("close", () => sockets.get(address) === socket && sockets.delete(address));
  });
  server.on("response", (response, channel) => {
    if (!(response instanceof CallResponse) || channel.securityMode !== MessageSecurityMode.None) return;
    const socket = sockets.get(addressOf(channel));
    if (socket?.writable) destinations.set(response, socket);
  });
}

function patchChunker(): void {
  isPatched = true;
  const { chunkSecureMessage } = MessageChunker.prototype;
  MessageChunker.prototype.chunkSecureMessage = function (type, options, message, onChunk) {
    const socket = destinations.get(message);
    if (!socket) return chunkSecureMessage.call(this, type, options, message, onChunk);
    const pieces = encodeInPieces(message as CallResponse);
    const { statusCode, chunkManager } = this.prepareChunk(type, options, lengthOf(pieces));
    if (!chunkManager) return statusCode;
    writeChunks(socket, pieces, chunkManager, options.securityOptions.chunkSize! - HEADER.bytes);
    onChunk(null);
    return StatusCodes.Good;
  };
}

/** The message's bytes in order, with each long byte string as a piece of its own. */
function encodeInPieces(message: CallResponse): Buffer[] {
  const stream = BinaryStream.createGrowable(512, Infinity);
  const pieces: Buffer[] = [];
  let cut = 0;
  stream.writeByteStream = (bytes) => {
    if (!bytes || bytes.length < LEAST_SHARED_BYTES)
      return Object.getPrototypeOf(stream).writeByteStream.call(stream, bytes);
    stream.writeInteger(bytes.length);
    pieces.push(stream.buffer.subarray(cut, (cut = stream.length)), bytes);
  };
  encodeExpandedNodeId(message.schema.encodingDefaultBinary, stream);
  message.encode(stream);
  return [...pieces, stream.buffer.subarray(cut, stream.length)];
}

function writeChunks(socket: Socket, pieces: Buffer[], manager: ChunkManager, mostBodyBytes: number): void {
  let [unsent, room] = [lengthOf(pieces), 0];
  // The system is handed them all in one call.
  socket.cork();
  for (const piece of pieces) {
    for (let at = 0; at < piece.length;) {
      if (room === 0) {
        room = Math.min(unsent, mostBodyBytes);
        unsent -= room;
        const header = Buffer.allocUnsafe(HEADER.bytes);
        manager.write_header(unsent === 0 ? "F" : "C", header, HEADER.bytes + room);
        manager.writeSequenceHeader(header.subarray(HEADER.messageBytes));
        socket.write(header);
      }
      const part = piece.subarray(at, at + room);
      socket.write(part);
      at += part.length;
      room -= part.length;
    }
  }
  socket.uncork();
}

function lengthOf(pieces: Buffer[]): number {
  return sumBy(pieces, ({ length }) => length);
}
