import { Hono, type HonoRequest } from "hono";
import { HTTPException } from "hono/http-exception";
import { type PageApi, type PageServer, type PageServerOptions, servePage } from "../page-server.ts";
import type { SetupStart } from "./api.ts";
import { type SetupOptions, SetupSession } from "./session.ts";

/** How long the page has to hear that its config is saved, before the command may end. */
const REPLY_MS = 300;

/** Serves the setup page alone, at `#/setup`. It makes no store. */
export function startSetup(options: SetupOptions & PageServerOptions): Promise<PageServer> {
  return servePage(options, () => setupApi(options, false));
}

export function setupApi(options: SetupOptions, opensViewer: boolean): PageApi {
  const session = new SetupSession(options);
  const answersOf = (request: HonoRequest): Promise<unknown> =>
    request.json().catch(() => {
      throw new HTTPException(400, { message: "The answers are not JSON." });
    });
  const routes = new Hono()
    .basePath("/setup")
    .get("/", async ({ json }) => json({ ...(await session.start()), opensViewer } satisfies SetupStart))
    .get("/frame", async ({ req, body }) =>
      body(new Uint8Array(await session.frame(req.query("file") ?? "")), 200, {
        "Content-Type": "image/jpeg",
      }),
    )
    .post("/files", async ({ req, json }) => json(await session.files(await answersOf(req))))
    .post("/verdict", async ({ req, json }) =>
      json(await session.verdict(await answersOf(req), req.query("file") ?? "", req.raw.signal)),
    )
    .post("/save", async ({ req, json }) => {
      await session.save(await answersOf(req));
      setTimeout(() => options.onSaved?.(), REPLY_MS);
      return json({});
    });
  return { routes, close: () => session.close() };
}
