import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "@bedtwin/synth-data";
import { onTestFinished } from "vitest";

/** Orders meet each of these in turn, in an order drawn from the seed, so that a short flow meets them all. */
const FATES = ["drop request", "drop reply", "delay request", "delay reply", "repeat", "pass"];
/** Polls are many, and most of them pass. */
const TROUBLED_POLLS = 0.1;
const LONGEST_DELAY_MS = 400;

/** A proxy on loopback, which drops, delays and repeats a page's API requests and their replies. */
export async function startRelay(viewerUrl, seed) {
  const { hostname, port } = new URL(viewerUrl);
  const [ofOrders, ofPolls] = [new Random(seed, "orders"), new Random(seed, "polls")];
  const met = new Set();
  let deck = [];
  let stall;

  const fateOf = ({ method, url }) => {
    if (!url.startsWith("/api/")) return "pass";
    if (method === "GET") return ofPolls.next() < TROUBLED_POLLS ? ofPolls.pick(FATES) : "pass";
    if (deck.length === 0) deck = [...FATES];
    const [fate] = deck.splice(Math.floor(ofOrders.next() * deck.length), 1);
    met.add(fate);
    return fate;
  };
  const forward = async ({ method, url: path, headers }, body) => {
    const [reply] = await once(
      request({ hostname, port, method, path, headers, agent: false }).end(body),
      "response",
    );
    return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
  };
  const carry = async (asked, answer) => {
    const fate = fateOf(asked);
    const delayMs = LONGEST_DELAY_MS * ofPolls.next();
    const body = await buffer(asked);
    await stall?.ended;
    if (fate === "drop request") return answer.destroy();
    if (fate === "delay request") await sleep(delayMs);
    // One copy races the request, and another comes after the page has moved on.
    if (fate === "repeat")
      for (const ms of [0, 3 * LONGEST_DELAY_MS])
        sleep(ms)
          .then(() => forward(asked, body))
          .catch(() => {});
    const reply = await forward(asked, body);
    if (fate === "drop reply") return answer.destroy();
    if (fate === "delay reply") await sleep(delayMs);
    // On a connection that it has used before, the browser would hide a loss by sending the request again itself.
    answer.writeHead(reply.status, { ...reply.headers, connection: "close" }).end(reply.body);
  };

  const server = createServer((asked, answer) => void carry(asked, answer).catch(() => answer.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    /** The fates that no order has met yet. */
    unmet: () => FATES.filter((fate) => !met.has(fate)),
    /** Holds every request until the returned function is called. */
    stall() {
      const ending = new AbortController();
      stall = { ended: once(ending.signal, "abort") };
      return () => ending.abort();
    },
  };
}
