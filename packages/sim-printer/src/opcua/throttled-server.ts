import { CreateSessionRequest, ServiceFault, type StatusCode, StatusCodes } from "node-opcua-client";
import { OPCUAServer } from "node-opcua-server";
import { RateLimiterMemory, RateLimiterQueue } from "rate-limiter-flexible";
import { MAX_NONCE_BYTES, MAX_REQUESTS } from "./limits.ts";

/**
 * Holds each connection to a rate. Requests past it wait their turn, so a client that awaits its answers is only
 * slowed, and one that floods the printer is refused. So is a nonce that is too long to remember.
 */
export class ThrottledServer extends OPCUAServer {
  readonly #turns = new WeakMap<object, RateLimiterQueue>();

  override on_request(...[message, channel]: Parameters<OPCUAServer["on_request"]>): void {
    const refuse = (serviceResult: StatusCode): void =>
      channel.send_response("MSG", new ServiceFault({ responseHeader: { serviceResult } }), message);
    const { request } = message;
    if (request instanceof CreateSessionRequest && request.clientNonce?.length > MAX_NONCE_BYTES)
      return refuse(StatusCodes.BadNonceInvalid);
    void this.#turnsOf(channel)
      .removeTokens(1)
      .then(
        () => channel.aborted || super.on_request(message, channel),
        () => refuse(StatusCodes.BadServerTooBusy),
      );
  }

  #turnsOf(channel: object): RateLimiterQueue {
    if (!this.#turns.has(channel)) {
      const rate = new RateLimiterMemory({ points: MAX_REQUESTS.perSecond, duration: 1 });
      this.#turns.set(channel, new RateLimiterQueue(rate, { maxQueueSize: MAX_REQUESTS.waiting }));
    }
    return this.#turns.get(channel)!;
  }
}
