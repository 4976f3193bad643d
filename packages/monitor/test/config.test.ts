import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { MACHINES } from "@bedtwin/scene";
import { expect, test } from "vitest";
import { readMonitorConfig } from "../src/index.ts";
import { frameFolder } from "./frame-folder.ts";

function read(text) {
  const { root } = frameFolder();
  writeFileSync(join(root, "camera.json"), JSON.stringify(MACHINES["eos-m290"].camera));
  writeFileSync(join(root, "shop.yaml"), text);
  return { root, config: readMonitorConfig(join(root, "shop.yaml")) };
}

test("paths start from the config's folder, and a policy may be written out", async () => {
  const { root, config } = read(`
model: bedtwin
policy: { preset: three-patches, maxRecoats: 1 }
calibration: camera.json
references: bracket
webhook: http://127.0.0.1/hook
retention: { days: 30 }
bed-mm: "100"`);
  expect(await config).toMatchObject({
    model: "bedtwin",
    policy: { name: "shop", maxRecoats: 1 },
    calibration: MACHINES["eos-m290"].camera,
    references: join(root, "bracket"),
    webhook: { url: "http://127.0.0.1/hook" },
    retention: { days: 30 },
    bedMm: 100,
  });
  expect(await read("policy: three-patches").config).toEqual({ policy: "three-patches" });
  expect(await read("# policy: three-patches").config).toEqual({});
});

test.each([
  "webhook:URL",
  "webhook: {URL}",
  "webhook: URL\n  retries: 3",
  "webhook: { url: URL, retries: URL }",
  "webhook: |URL",
  "URL",
  "policy: URL",
  "phase: URL",
])("a mistake such as %j does not print the webhook's key", async (text) => {
  const { config } = read(text.replaceAll("URL", "http://me:s3cret@127.0.0.1/s3cret"));
  await expect(config).rejects.toThrow(/^(?!.*s3cret).*shop\.yaml:1: /);
});

test.each([
  ["retension: { days: 3 }", /retension: is not a field here.*retention/],
  ["bedMm: 2500", /bedMm: must be at most 2000/],
  ["retention: {}", /retention: needs days, gb or both/],
  ["references: nowhere", /references: .*nowhere does not exist/],
  ["policy: strict", /policy: .*strict does not exist.*three-patches/],
  ["policy: { rules: { streak: stop } }", /policy\.rules\.streak: /],
  ['pattern: "{lyer}"', /pattern: \{lyer\} is not one of/],
  ["corners: [1, 2, 3]", /corners: The corners are 3 numbers/],
  ["webhook: hooks/s3cret", /webhook: must be an http:\/\/ or https:\/\/ URL$/],
  ["webhook: http://me:s3cret@chat.example/", /webhook: holds a password, which http:.*https:\/\/$/],
  ["webhook: http://token@chat.example/", /webhook: holds a password, which http:/],
])("names the file, line and field of %s", async (line, message) => {
  await expect(read(`phase: recoat\n${line}`).config).rejects.toThrow(
    new RegExp(`shop.yaml:2: ${message.source}`),
  );
});
