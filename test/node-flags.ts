/** npm's test scripts have just built `dist`, which starts sooner than the source. Under plain vitest it may be stale. */
export const isBuilt = /^test(:|$)/.test(process.env.npm_lifecycle_event ?? "");

const BUILT_CHILDREN = new URL("built-children.ts", import.meta.url).href;

/** Child processes inherit these flags, which let them run from source as the tests do. */
export const execArgv = ["--import", "tsx", ...(isBuilt ? ["--import", BUILT_CHILDREN] : [])];
