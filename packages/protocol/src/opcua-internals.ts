import { createRequire } from "node:module";

/** Loads one of the packages that node-opcua is made of, in the very copy that its client and server use. */
export function opcuaInternal<Exports>(name: string): Exports {
  return createRequire(createRequire(import.meta.url).resolve("node-opcua-client"))(name);
}
