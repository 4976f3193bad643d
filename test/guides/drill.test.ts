import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { bracketStl } from "./bracket.ts";
import { follow } from "./follow.ts";

/** One attempt, through the routes that the page calls, by a trainee who only ever makes this move. */
async function attempt(url, trainee, action) {
  const post = async (path, body) => {
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    const answer = await fetch(`${url}api/drills/attempts${path}`, request);
    expect(answer.status).toBe(200);
    return answer.json();
  };
  const { id, parts } = await post("", { drill: "bracket", trainee, help: false });
  expect(parts.map(({ name }) => name)).toEqual(Array(4).fill("bracket"));
  for (;;) {
    const { ending } = await post(`/${id}/moves`, { action });
    if (ending) return ending.result;
  }
}

test("a trainer's part becomes a drill whose cases teach their lessons, and whose results can be read", async () => {
  const guide = follow("drill.md");
  guide.write("bracket.stl", bracketStl(6));
  await guide.run("bedtwin drill bracket.stl");

  const cases = (await guide.run("bedtwin drill bracket.yaml --check"))
    .split("\n")
    .filter((line) => line.startsWith("bracket"))
    .map((line) => line.split(/ {2,}/));
  expect(cases.map(([, , , , best, , idle]) => [best.replace(/ \d$/, ""), Number(idle) >= 70])).toEqual([
    ["exclude part", false],
    ["replace the blade", false],
    ["raise the dose", false],
    ["recoat", false],
    ["do nothing", true],
    ["do nothing", true],
  ]);

  const server = guide.start("bedtwin drill bracket.yaml", "--port 0");
  const [url] = await server.printed(/http:\/\/127\.0\.0\.1:\d+\//);
  const results = [await attempt(url, "Trainee A", "next"), await attempt(url, "Trainee B", "abort")];
  await server.ctrlC();
  expect(results[1]).toMatchObject({ verdict: "failed", goodParts: 0 });

  const table = await guide.run("bedtwin drill --results");
  await guide.run("bedtwin drill --csv");
  const rows = parse(guide.read("class.csv"), { bom: true, columns: true });
  expect(rows).toMatchObject(
    results.map(({ trainee, score, mistakes }) => ({ trainee, score: `${score}`, mistakes })),
  );
  for (const { trainee, verdict, score } of results)
    expect(table).toMatch(new RegExp(`${trainee} +bracket +off +${verdict} +${score} `));
});
