import { createHash, randomBytes } from "node:crypto";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { InputError } from "@bedtwin/scene";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { getCookie, setCookie } from "hono/cookie";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { timingSafeEqual } from "hono/utils/buffer";

const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/i;
const TOKEN = /^[\w.~-]{16,200}$/;

export interface AccessOptions {
  /** The address to listen on; 127.0.0.1 by default. Off loopback, it speaks HTTPS and every request needs the token. */
  host?: string;
  /** Another name by which browsers reach the server, such as a proxy's. Every request then needs the token too. */
  publicName?: string;
  /** By default a new one is drawn, if one is needed. */
  token?: string;
  /** A PEM file with a private key and its certificates, for HTTPS. By default the store has a self-signed one. */
  certificate?: string;
}

/** Who may use the server. */
export interface ViewerAccess {
  host: string;
  /** What to write in a link to it. */
  name: string;
  token?: string;
  isEncrypted: boolean;
  isOwnName(name: string): boolean;
}

export function viewerAccessOf({
  host = "127.0.0.1",
  publicName,
  token,
  certificate,
}: AccessOptions): ViewerAccess {
  if (token !== undefined && !TOKEN.test(token))
    throw new InputError("bad-token", "The viewer's token needs 16 to 200 letters, digits or - _ . ~");
  const written = isIP(host) === 6 ? `[${host}]` : host;
  // A proxy on this machine may speak plain HTTP to it, as that crosses no network.
  const isEncrypted = !LOOPBACK.test(host) || certificate !== undefined;
  if (LOOPBACK.test(host) && publicName === undefined)
    return { host, name: written, token, isEncrypted, isOwnName: (name) => LOOPBACK.test(name) };
  const names = [host, hostname(), `${hostname()}.local`, "localhost", publicName];
  return {
    host,
    name: publicName ?? (["0.0.0.0", "::"].includes(host) ? hostname() : written),
    token: token ?? randomBytes(18).toString("base64url"),
    isEncrypted,
    // DNS rebinding needs a host name, so any IP address is accepted: a router may give the server any.
    isOwnName: (name) => isIP(name) !== 0 || names.some((own) => own?.toLowerCase() === name),
  };
}

/**
 * Keeps other sites out: by Origin and Sec-Fetch-Site when they ask directly, and by Host when they point a name
 * of theirs at this server. Any port is accepted, so that the page works through a forwarded one.
 */
export function ownOriginOnly({ isOwnName }: ViewerAccess): MiddlewareHandler {
  return async (context, next) => {
    const { host = "", origin, "sec-fetch-site": site = "none" } = context.req.header();
    if (!isOwnName(host.toLowerCase().replaceAll(/^\[|\]?(:\d+)?$/g, ""))) {
      const message = "The viewer does not go by that name. If it should, start it with --public-name.";
      throw new HTTPException(403, { message });
    }
    const isOwnPage =
      [undefined, `http://${host}`, `https://${host}`].includes(origin) &&
      // A link on another site may open the page, and nothing else.
      (["none", "same-origin"].includes(site) || context.req.path === "/");
    if (!isOwnPage) throw new HTTPException(403, { message: "The viewer answers only its own page." });
    await next();
  };
}

/** Programs send the token as a bearer's. A browser brings it in the link, and swaps it for a cookie at once. */
export function tokenOnly({ token, isEncrypted, name }: ViewerAccess): MiddlewareHandler {
  if (token === undefined) return (_, next) => next();
  // Cookies ignore ports, so two viewers on one machine need two names.
  const cookie = `bedtwin-${createHash("sha256").update(token).digest("hex").slice(0, 8)}`;
  return async (context, next) => {
    const linked = context.req.path === "/" ? context.req.query("token") : undefined;
    const bearer = /^Bearer (.+)$/i.exec(context.req.header("authorization") ?? "")?.[1];
    if (!(await timingSafeEqual(token, linked ?? bearer ?? getCookie(context, cookie) ?? ""))) {
      const message = "This viewer needs its token. Open the whole link that it printed when it started.";
      throw new HTTPException(401, { message });
    }
    if (linked === undefined) return next();
    const { "x-forwarded-proto": scheme, forwarded = "" } = context.req.header();
    const proxyScheme = scheme ?? /proto="?(\w+)/i.exec(forwarded)?.[1];
    // A public name is reached through a proxy, which is taken to speak TLS unless it says otherwise.
    const secure =
      isEncrypted || (proxyScheme ? /^https/i.test(proxyScheme) : name !== "[::1]" && !LOOPBACK.test(name));
    setCookie(context, cookie, token, { httpOnly: true, secure, sameSite: "Lax" });
    return context.redirect("./");
  };
}

export const pagePolicy: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: { defaultSrc: ["'self'"], imgSrc: ["'self'", "data:"], frameAncestors: ["'none'"] },
  strictTransportSecurity: false,
});

export function bodyLimitMb(megabytes: number, what: string): MiddlewareHandler {
  const limit = bodyLimit({
    maxSize: megabytes * 1e6,
    onError() {
      throw new HTTPException(413, { message: `${what} may have at most ${megabytes} MB.` });
    },
  });
  return (context, next) => {
    const { url, method, headers, body } = context.req.raw;
    // The limit copies a request of unstated length, and Node can copy only its own kind, not the adapter's.
    if (body && !headers.has("content-length"))
      context.req.raw = new Request(url, { method, headers, body, duplex: "half" } as RequestInit);
    return limit(context, next);
  };
}
