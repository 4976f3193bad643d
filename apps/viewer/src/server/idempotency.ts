import type { MiddlewareHandler } from "hono";

/** Only the newest replies are kept. A page repeats a request within seconds, and long before these are gone. */
const MAX_KEPT_BYTES = 20e6;
const MAX_KEPT_REPLIES = 5000;

interface KeptReply {
  status: number;
  body: string;
}

/** Acts once on all the POSTs that have the same path and `Idempotency-Key`, and gives each the same reply. */
export function oncePerKey(): MiddlewareHandler {
  const replies = new Map<string, { reply: Promise<KeptReply>; bytes: number }>();
  let keptBytes = 0;
  return async (context, next) => {
    const { req } = context;
    const given = req.method === "POST" && req.header("Idempotency-Key");
    if (!given) return next();
    // A request whose body is cut off must not use up the key, or its complete retry would be ignored.
    await req.arrayBuffer();
    const key = `${req.path} ${given}`;
    const known = replies.get(key);
    if (known) {
      const { status, body } = await known.reply;
      return new Response(body, { status, headers: { "Content-Type": "application/json" } });
    }
    const reply = next().then(async () => ({
      status: context.res.status,
      body: await context.res.clone().text(),
    }));
    const entry = { reply, bytes: 0 };
    replies.set(key, entry);
    entry.bytes = (await reply).body.length;
    if (replies.has(key)) keptBytes += entry.bytes;
    for (const [oldest, { bytes }] of replies) {
      if (keptBytes <= MAX_KEPT_BYTES && replies.size <= MAX_KEPT_REPLIES) break;
      replies.delete(oldest);
      keptBytes -= bytes;
    }
  };
}
