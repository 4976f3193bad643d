import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";

// Any port is accepted, so that the page works through a forwarded one.
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** Keeps other sites out: by Origin when they ask directly, and by Host when they point a name at loopback. */
export const ownOriginOnly: MiddlewareHandler = async (context, next) => {
  const { host = "", origin } = context.req.header();
  if (!LOOPBACK.test(host) || (origin !== undefined && origin !== `http://${host}`))
    throw new HTTPException(403, { message: "The viewer answers only its own page, on localhost." });
  await next();
};

export const pagePolicy: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: { defaultSrc: ["'self'"], imgSrc: ["'self'", "data:"], frameAncestors: ["'none'"] },
  strictTransportSecurity: false,
});
