import { Option } from "commander";
import { portNumber } from "./flags.ts";
import type { JsonFlag } from "./output.ts";

/** What `view` and `demo` both take. */
export interface ViewerFlags extends JsonFlag {
  store: string;
  port?: number;
}

export function viewerPortOption(): Option {
  const help = "the page's port; 0 takes a free one (default: 4750, or a free one if that is busy)";
  return new Option("--port <n>", help).argParser(portNumber);
}
