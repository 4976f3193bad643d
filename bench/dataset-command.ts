import { bedtwin, inScratch, saved, type Usage } from "./command.ts";

interface Order {
  count: number;
  workers: number;
  recipe?: object;
  scenario?: object;
  format?: string;
  watch?: boolean;
}

/** The whole command, from its start to the last file. */
export function datasetCommand({ recipe = {}, scenario, watch, ...settings }: Order): Promise<Usage> {
  return inScratch((folder) => {
    const flags = { ...settings, recipe: saved(folder, "recipe", recipe), out: "out" };
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    const scenarios = scenario ? [saved(folder, "tall", scenario)] : [];
    return bedtwin(["dataset", ...scenarios, ...args], { folder, watch });
  });
}
