// Starts child processes from `dist`, where they load in a fraction of the time that their source takes.
import Module from "node:module";
import { fileURLToPath } from "node:url";

const resolve = Module._resolveFilename;
Module._resolveFilename = (name, ...rest) =>
  /^#.*-(child|worker)$/.test(name)
    ? fileURLToPath(new URL(`../dist/${name.slice(1)}.js`, import.meta.url))
    : resolve(name, ...rest);
