import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createProgram } from "../apps/cli/src/program.ts";
import { METRIC_NAMES } from "../packages/monitor/src/measure/metrics/metrics.ts";
import { FORMAT_NAMES } from "../packages/synth-data/src/dataset/formats/formats.ts";
import campaign from "../schema/campaign.schema.json" with { type: "json" };
import scenario from "../schema/scenario.schema.json" with { type: "json" };

const inDocs = readdirSync("docs", { recursive: true }).filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", "CONTRIBUTING.md", ...inDocs.map((name) => join("docs", name))];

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
  const broken = PAGES.flatMap((page) =>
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

test("every command line in the manual names a command and flags that exist", () => {
  const { commands } = createProgram();
  const lines = PAGES.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/(?:^|`|&& )bedtwin ([a-z-]+)([^`#&\n]*)/gm)].filter(
      ([line]) => line.startsWith("`") || line.includes(" --"),
    ),
  );
  const unknown = lines.filter(([, name, rest]) => {
    const known = commands.find((command) => command.name() === name)?.options.map(({ long }) => long);
    const flags = rest.match(/(?<= )--[\w-]+/g) ?? [];
    return name !== "--help" && !(known && flags.every((flag) => known.includes(flag)));
  });
  expect(lines.length).toBeGreaterThan(50);
  expect(unknown.map(([line]) => line)).toEqual([]);
});

function anchorsOf(page) {
  return [...readFileSync(page, "utf8").matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}
