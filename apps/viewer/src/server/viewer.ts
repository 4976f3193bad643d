import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { Store } from "@bedtwin/monitor";
import { BedtwinError } from "@bedtwin/scene";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { ownOriginOnly, pagePolicy } from "./guard.ts";
import { type Hooks, routes } from "./routes.ts";

const HOST = "127.0.0.1";
const DEFAULT_PORT = 4750;

export interface ViewerOptions extends Hooks {
  /** The store's folder. */
  store: string;
  /** Without one, the default port is tried, and then any that is free. */
  port?: number;
}

export interface Viewer {
  url: string;
  close(): Promise<void>;
}

/** Serves the page and a store's builds on loopback. */
export async function startViewer({ store: folder, port, ...hooks }: ViewerOptions): Promise<Viewer> {
  const root = pageFolder();
  const store = new Store(folder);
  const app = new Hono()
    .use(pagePolicy, ownOriginOnly, async (context, next) => {
      // One address shows different stores and versions over time.
      context.header("Cache-Control", context.req.path.startsWith("/assets/") ? "max-age=86400" : "no-store");
      await next();
    })
    .route("/api", routes(store, hooks))
    .get("*", serveStatic({ root }))
    .onError((error, context) =>
      context.json({ error: error.message }, error instanceof HTTPException ? error.status : 500),
    );
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  try {
    await (port === undefined
      ? listen(server, DEFAULT_PORT).catch(() => listen(server, 0))
      : listen(server, port));
  } catch (error) {
    store.close();
    throw error;
  }
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
      store.close();
    },
  };
}

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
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
