import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { METRIC_NAMES } from "../packages/monitor/src/measure/metrics/metrics.ts";
import { FORMAT_NAMES } from "../packages/synth-data/src/dataset/formats/formats.ts";
import campaign from "../schema/campaign.schema.json" with { type: "json" };
import scenario from "../schema/scenario.schema.json" with { type: "json" };

const faults = scenario.properties.faults.items.oneOf.map(({ properties }) => properties.kind.const);
const measures = campaign.properties.pass.items.properties.measure.enum;

test.each([
  ["fault", faults.filter((kind) => kind !== "random"), ["process", "camera"]],
  ["dataset format", FORMAT_NAMES, ["reference/dataset-formats"]],
  ["metric of a part", METRIC_NAMES, ["monitor"]],
  ["measure of a campaign", measures.filter((name) => name !== "a9095Mm"), ["reference/measures"]],
])("the manual has a row for each %s", (_, names, pages) => {
  const text = pages.map((page) => readFileSync(`docs/${page}.md`, "utf8")).join("\n");
  const firstCells = text.match(/^\|[^|]*/gm).join();
  expect(names.length).toBeGreaterThan(2);
  expect(names.filter((name) => !firstCells.includes(`\`${name}\``))).toEqual([]);
});

test("every link within the manual leads to a file, and to a heading if it names one", () => {
  const inDocs = readdirSync("docs", { recursive: true }).filter((name) => name.endsWith(".md"));
  const pages = ["README.md", "CONTRIBUTING.md", ...inDocs.map((name) => join("docs", name))];
  const broken = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(
      ([link, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))
          ? []
          : `${page}: ${link}`;
      },
    ),
  );
  expect(broken).toEqual([]);
});

function anchorsOf(page) {
  return [...readFileSync(page, "utf8").matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}
