import { once } from "node:events";
import type { Server } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { BedtwinError, InputError } from "@bedtwin/scene";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { except } from "hono/combine";
import { HTTPException } from "hono/http-exception";
import {
  type AccessOptions,
  viewerAccessOf,
  bodyLimitMb,
  ownOriginOnly,
  pagePolicy,
  tokenOnly,
  type ViewerAccess,
} from "./access-control.ts";
import { oncePerKey } from "./idempotency.ts";
import { rateLimit } from "./rate-limit.ts";
import { transportOf } from "./tls.ts";
import { MAX_UPLOAD_MB } from "./twin/uploads.ts";

const DEFAULT_PORT = 4750;
const MAX_REQUEST_MB = 2;
/** A page asks up to some fifty times a second, and a whole class may be behind one proxy. */
const MAX_REQUESTS_A_SECOND = 1000;

export interface PageServerOptions extends AccessOptions {
  /** The store's folder. It keeps the self-signed certificate too. */
  store: string;
  /** Without one, the default port is tried, and then any that is free. */
  port?: number;
}

export interface PageServer {
  /** With the token, if the server needs one. */
  url: string;
  /** The SHA-256 of its certificate, if that is self-signed. */
  fingerprint?: string;
  close(): Promise<void>;
}

/** What is served under `/api`, and how to end it once no more requests can come. */
export interface PageApi {
  routes: Hono;
  close(): Promise<void> | void;
}

/** Serves the page and an API behind the same guards, by default on loopback. */
export async function servePage(
  options: PageServerOptions,
  openApi: (access: ViewerAccess) => PageApi,
): Promise<PageServer> {
  const { port, store, certificate } = options;
  const [root, access] = [pageFolder(), viewerAccessOf(options)];
  const { server, scheme, fingerprint } = await transportOf(access, store, certificate);
  const api = openApi(access);
  const app = new Hono()
    .use(pagePolicy, ownOriginOnly(access), tokenOnly(access), async (context, next) => {
      // One address shows different stores and versions over time.
      context.header("Cache-Control", context.req.path.startsWith("/assets/") ? "max-age=86400" : "no-store");
      await next();
    })
    .use(rateLimit(MAX_REQUESTS_A_SECOND))
    .use("/api/twin/files", bodyLimitMb(MAX_UPLOAD_MB, "A file"))
    .use(except("/api/twin/files", bodyLimitMb(MAX_REQUEST_MB, "A request")))
    .use("/api/*", oncePerKey())
    .route("/api", api.routes)
    .get("*", serveStatic({ root }))
    .onError((error, { req, json, text }) =>
      req.path.startsWith("/api/")
        ? json({ error: error.message }, statusOf(error))
        : text(error.message, statusOf(error)),
    );
  server.on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  try {
    await (port === undefined
      ? listen(server, access.host, DEFAULT_PORT).catch(() => listen(server, access.host, 0))
      : listen(server, access.host, port));
  } catch (error) {
    await api.close();
    throw error;
  }
  const query = access.token === undefined ? "" : `?token=${access.token}`;
  return {
    url: `${scheme}://${access.name}:${(server.address() as AddressInfo).port}/${query}`,
    fingerprint,
    async close() {
      server.close();
      server.closeAllConnections();
      await Promise.all([once(server, "close"), api.close()]);
    },
  };
}

/** One of our own errors means that the request was sound, and that the printer or the store could not meet it. */
function statusOf(error: Error): HTTPException["status"] {
  if (error instanceof HTTPException) return error.status;
  if (error instanceof InputError) return 400;
  return error instanceof BedtwinError ? 409 : 500;
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code !== "EADDRINUSE" && code !== "EACCES")
      throw new InputError("bad-host", `${host} is not an address of this machine (${code}). Check --host.`);
    const problem = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
    throw new BedtwinError("port-busy", `Port ${port} ${problem}. Choose another with --port.`, { cause });
  }
}

function pageFolder(): string {
  try {
    return dirname(createRequire(import.meta.url).resolve("#page/index.html"));
  } catch (cause) {
    throw new BedtwinError("page-not-built", "The viewer's page is not built. Run `npm run build`.", {
      cause,
    });
  }
}
