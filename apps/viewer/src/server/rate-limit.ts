import { getConnInfo } from "@hono/node-server/conninfo";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { RateLimiterMemory } from "rate-limiter-flexible";

/** By the address that a request comes from. */
export function rateLimit(requests: number): MiddlewareHandler {
  const limiter = new RateLimiterMemory({ points: requests, duration: 1 });
  return async (context, next) => {
    await limiter.consume(getConnInfo(context).remote.address ?? "").catch(() => {
      context.header("Retry-After", "1");
      const message = `The viewer answers at most ${requests} requests a second from one address. Ask less often.`;
      throw new HTTPException(429, { message });
    });
    await next();
  };
}
