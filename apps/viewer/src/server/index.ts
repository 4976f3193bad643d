export { startViewer, type Viewer, type ViewerOptions } from "./viewer.ts";
export type { PageServer, PageServerOptions } from "./page-server.ts";
export { startSetup } from "./setup/routes.ts";
