import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { GREY } from "./drawing.ts";
import { frameFolder, PART, pngOf, STREAK, until } from "./frame-folder.ts";

/** A server that gives these answers in turn, and then 200. It says nothing for a 0. */
async function setUp(...answers) {
  const calls = [];
  const server = createServer(async (request, response) => {
    calls.push({
      path: request.url,
      authorization: request.headers.authorization,
      body: await json(request),
    });
    const status = answers.shift() ?? 200;
    if (status) response.writeHead(status, { location: "/elsewhere" }).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  const place = frameFolder();
  for (let layer = 1; layer <= 12; layer++) place.put(`${layer}.png`, await pngOf(layer, [PART, STREAK]));
  return {
    ...place,
    calls,
    url: `http://shop:s3cret%21@127.0.0.1:${server.address().port}/s3cret?key=s3cret`,
  };
}

test("one streak is one alarm, which is tried until it arrives, and the URL stays secret", async () => {
  const { watch, calls, url, notes, store } = await setUp(503);
  const stop = watch({ webhook: { url } });
  await until(() => calls.length === 2 && store.build(1).lastLayer === 12);
  await stop();
  expect(calls).toEqual([calls[0], calls[0]]);
  expect(calls[0]).toMatchObject({
    path: "/s3cret?key=s3cret",
    authorization: `Basic ${btoa("shop:s3cret!")}`,
    body: {
      text: expect.stringMatching(/^bracket, layer \d+, alarm: /),
      build: { id: 1 },
      incident: { kind: "streak" },
    },
  });
  expect(notes.join()).toContain("answered 503");
  const files = readdirSync(store.folder).filter((name) => name.startsWith("builds.db"));
  expect(notes.join() + files.map((name) => readFileSync(join(store.folder, name), "latin1"))).not.toContain(
    "s3cret",
  );
});

test("an alarm that gets no answer in time is tried again", async () => {
  let tries = 0;
  const silent = createServer(() => tries++).listen(0, "127.0.0.1");
  onTestFinished(() => void silent.close().closeAllConnections());
  await once(silent, "listening");
  const { watch, put } = frameFolder();
  for (const layer of [1, 2, 3]) put(`${layer}.png`, await pngOf(layer, [PART, STREAK]));
  const stop = watch({ webhook: { url: `http://127.0.0.1:${silent.address().port}`, timeoutS: 0.2 } });
  await until(() => tries >= 2);
  await stop();
  expect(tries).toBeGreaterThan(1);
});

test("once a layer is melted, an alarm no longer asks for a recoat", async () => {
  const { calls, url } = await setUp();
  const { put, judgeAll } = frameFolder();
  const lump = [90, 60, 16, 16, GREY.debris];
  put("layer_1_recoat.png", await pngOf(1, [lump]));
  put("layer_1_exposure.png", await pngOf(2, [PART, lump]));
  await judgeAll({ webhook: { url } });
  expect(calls.map(({ body }) => body)).toMatchObject([
    { action: "recoat", text: expect.stringMatching(/Recoat the layer\.$/) },
    { action: "alarm", text: expect.not.stringMatching(/recoat/i), incident: { id: 1 } },
  ]);
});

test("a webhook that never answers holds up no verdict, and its alarm goes at the next start", async () => {
  const { judgeAll, calls, url, notes, store, folder } = await setUp(0);
  await judgeAll({ webhook: { url, timeoutS: 600 } });
  expect([store.results(1).length, calls.length]).toEqual([12, 1]);
  expect(notes.at(-1)).toContain("at the next start");
  await judgeAll({ webhook: { url } });
  expect(calls).toEqual([calls[0], calls[0]]);
  expect(store.outbox.next(folder)).toBeUndefined();
});

test.each([
  [[404], 1],
  [[302], 1],
  [[500, 500], 2],
])("gives up aloud after %j", async (answers, tries) => {
  const { judgeAll, calls, url, notes } = await setUp(...answers);
  await judgeAll({ webhook: { url, retries: 1 } });
  expect(calls).toHaveLength(tries);
  expect(notes.join()).toContain(`answered ${answers[0]}, so this alarm was not delivered: bracket, layer`);
});
