import { condaProgram } from "../../scripts/conda.ts";

/** Installs Python once, before the tests that would race to do it. */
export default function setup() {
  condaProgram("python");
}
