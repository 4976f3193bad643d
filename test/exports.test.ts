import { resolve } from "node:path";
import { expect, test } from "vitest";
import { libraryEntries } from "../scripts/build/workspaces.ts";

// After a change that is meant, update the snapshot with `npm test -- test/exports -u`.
test.each([
  ["", "src/index.ts"],
  ...Object.entries(libraryEntries).map(([name, path]) => [`/${name}`, path]),
])("the public names of bedtwin%s", async (_, path) => {
  expect(Object.keys(await import(resolve(path))).sort()).toMatchSnapshot();
});
