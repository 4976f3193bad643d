// What other reports share with a build's, so that all look alike.
export { axisOf, linesPath, logAxisOf, ticksPath } from "./axis.ts";
export { bedFigure } from "./bed-figure.ts";
export { definitions, html, legend, type Markup, table, wholePage } from "./markup.ts";
export { kindName, layerRange } from "./words.ts";
