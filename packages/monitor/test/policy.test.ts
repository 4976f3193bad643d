import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadPolicy } from "../src/decide/policy/load.ts";
import { policySchema } from "../src/decide/policy/policy.ts";

function load(text, name = "shop.yaml") {
  const root = mkdtempSync(join(tmpdir(), "bedtwin-policy-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, name), text);
  return loadPolicy(join(root, name));
}

test("a file changes what it names, and keeps the rest of its preset", async () => {
  const { rules, maxRecoats } = await loadPolicy("default");
  const text = "confirm: [Pause]\nrules:\n  spatter: continue\n  streak: { action: pause, onPart: Yes }";
  expect(await load(text)).toEqual({
    name: "shop",
    confirm: ["pause"],
    maxRecoats,
    rules: { ...rules, spatter: [{ action: "continue" }], streak: [{ action: "pause", onPart: true }] },
  });
  await expect(load("")).rejects.toThrow(/shop.yaml is empty/);
});

test("a stored policy reads back the same", async () => {
  const policy = await load('{ "preset": "three-patches", "maxRecoats": 1 }', "paper.json");
  expect(policy).toMatchObject({ name: "paper", maxRecoats: 1, confirm: ["recoat", "pause"] });
  expect(policySchema.parse(JSON.parse(JSON.stringify(policy)))).toEqual(policy);
});

test.each([
  ["rules:\n  streek: alarm", /shop\.yaml:2: rules\.streek: .*streak/],
  ["rules:\n  streak: stop", /shop\.yaml:2: rules\.streak: "stop" is not known/],
  [
    "rules:\n  streak:\n    - action: alarm\n      layers: 0",
    /shop\.yaml:4: rules\.streak\[0\]\.layers: must be at least 1/,
  ],
  ["rules:\n  streak:\n    - layers: 2", /shop\.yaml:3: rules\.streak\[0\]\.action: is missing/],
  ["rules:\n  streak:\n  debris: alarm", /shop\.yaml:2: rules\.streak: is empty/],
  ["preset: strict", /shop\.yaml:1: preset: "strict" is not known/],
])("names the line and the field of the mistake in %j", async (text, message) => {
  await expect(load(text)).rejects.toThrow(message);
});

test("an unknown name lists the presets", async () => {
  await expect(loadPolicy("strict")).rejects.toThrow(/default, three-patches/);
});
