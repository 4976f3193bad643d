// The public names of `bedtwin/viewer`.
export { startViewer, type Viewer, type ViewerOptions } from "@bedtwin/viewer";
