import { readFileSync, readdirSync } from "node:fs";
import { posix } from "node:path";

interface Manifest {
  imports?: Record<string, string>;
}

const workspaces = ["packages", "apps"].flatMap((group) =>
  readdirSync(group, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => {
      const folder = posix.join(group, name);
      const { imports } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8")) as Manifest;
      return { folder, imports };
    }),
);

/** The source of each `bedtwin/NAME`, by NAME. */
export const libraryEntries: Record<string, string> = Object.fromEntries(
  readdirSync("src")
    .filter((file) => file.endsWith(".ts") && file !== "index.ts")
    .map((file) => [posix.basename(file, ".ts"), `src/${file}`]),
);

/** Every `#name` that a workspace resolves at run time, with its path from the root. */
export const runtimeFiles: [name: string, path: string][] = workspaces.flatMap(({ folder, imports = {} }) =>
  Object.entries(imports).map(([name, path]): [string, string] => [name, posix.join(folder, path)]),
);

/** The source of each child process, by its name without the `#`. */
export const childEntries: Record<string, string> = Object.fromEntries(
  runtimeFiles.filter(([, path]) => path.endsWith(".ts")).map(([name, path]) => [name.slice(1), path]),
);
