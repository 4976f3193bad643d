import { join } from "node:path";
import { Store } from "@bedtwin/monitor";
import { Hono } from "hono";
import { type DrillOptions, drillRoutes } from "./drills/routes.ts";
import { type PageServer, type PageServerOptions, servePage } from "./page-server.ts";
import { reviewRoutes } from "./review/routes.ts";
import { type Hooks, routes } from "./routes.ts";
import { setupApi } from "./setup/routes.ts";
import type { SetupOptions } from "./setup/session.ts";
import { teachRoutes } from "./teach/routes.ts";
import { Teacher } from "./teach/teacher.ts";
import { controlRoutes } from "./twin/control-routes.ts";
import { type BuildSettings, newBuildRoutes } from "./twin/new-build-routes.ts";
import { predictionRoutes } from "./twin/prediction-routes.ts";
import { Twin } from "./twin/twin.ts";

export interface ViewerOptions extends Hooks, BuildSettings, PageServerOptions, DrillOptions {
  /** The store's folder. */
  store: string;
  /** Also serve the page that writes a config for this recording, at `#/setup`. */
  setup?: SetupOptions;
  /** Whoever holds the token sees none of the store's builds, and can give their printers no orders. */
  isForTrainees?: boolean;
}

export interface Viewer extends PageServer {
  /** Builds a scenario on the viewer's own printer, where the page can inject faults into it. */
  build(scenario: string | object, options: Parameters<Twin["build"]>[1]): ReturnType<Twin["build"]>;
}

/** Serves the page, a store's builds and a simulated printer, by default on loopback. */
export async function startViewer(options: ViewerOptions): Promise<Viewer> {
  const { isForTrainees, model, policy, annotation, device, monitors, timeoutS, printerPort } = options;
  let twin: Twin;
  const server = await servePage(options, ({ token }) => {
    const folder = isForTrainees && token ? join(options.store, "class") : options.store;
    const store = new Store(folder, { mayBeReadOnly: Store.isIn(folder) });
    twin = new Twin(folder);
    const drills = drillRoutes(options);
    const setup = options.setup && setupApi(options.setup, true);
    const teacher = new Teacher(store.folder, { model, device });
    const closed = new AbortController();
    return {
      routes: new Hono()
        .route("/", routes(store, options, closed.signal))
        .route("/builds", controlRoutes(store, twin))
        .route("/", predictionRoutes(store, twin))
        .route(
          "/twin",
          newBuildRoutes(store, twin, { model, policy, annotation, device, monitors, timeoutS, printerPort }),
        )
        .route("/review", reviewRoutes(store))
        .route("/teach", teachRoutes(store, teacher))
        .route("/drills", drills.app)
        .route("/", setup?.routes ?? new Hono()),
      async close() {
        closed.abort();
        await Promise.all([twin.close(), teacher.stop(), drills.close(), setup?.close()]);
        store.close();
      },
    };
  });
  return { ...server, build: (scenario, job) => twin.build(scenario, job) };
}
