// Runs `npm test` on Node 24 from conda-forge. Usage: npx tsx scripts/test-on-node-24.ts [FILTER...]
import { spawnSync } from "node:child_process";
import { delimiter, dirname } from "node:path";
import { condaProgram } from "./conda.ts";

const PATH = [dirname(condaProgram("node24", "node")), process.env.PATH].join(delimiter);
const run = (command: string, ...args: string[]): number =>
  spawnSync(command, args, { stdio: "inherit", env: { ...process.env, PATH } }).status ?? 1;

process.exitCode = run("node", "--version") || run("npm", "test", "--", ...process.argv.slice(2));
