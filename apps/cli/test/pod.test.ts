import { expect, test } from "vitest";
import { desk } from "./launch.ts";

const tableOf = (results) => ["Size;Hit", ...[...results].map((hit, at) => `${at},5;${hit}`)].join("\r\n");

test("pod gives sizes and names its method, or else says why it cannot", async () => {
  const { launch, write } = desk();
  write("mixed.csv", tableOf("000001001011011111111111"));
  write("separated.csv", tableOf(`000${"1".repeat(30)}`));
  const [mixed, separated] = await Promise.all(
    ["mixed.csv", "separated.csv"].map((file) => launch("pod", file, "--json").done),
  );

  const { a50, a90, a9095, method } = JSON.parse(mixed.stdout);
  expect([a50 < a90, a90 < a9095, method]).toEqual([true, true, expect.stringMatching(/^Wald/)]);
  expect(separated.code).toBe(2);
  expect(JSON.parse(separated.stdout)).toEqual({
    error: { code: "separated", message: expect.stringContaining("from 31.50 up") },
  });
});
