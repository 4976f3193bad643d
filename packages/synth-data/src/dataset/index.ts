export type { SampleRecord } from "./formats/format.ts";
export * from "./formats/formats.ts";
export { polygonOf } from "./formats/polygon.ts";
export { allocateSamples, type DatasetSize } from "./allocate-samples.ts";
export * from "./merge-tasks.ts";
export { recipeJsonSchema, type RecipeSettings, type Split } from "./recipe-schema.ts";
export { loadRecipe, type Recipe, type RecipeOptions } from "./recipe.ts";
export {
  CLASSES,
  HEIGHT_ZERO,
  IGNORE,
  type MaskName,
  maskPixels,
  type Sample,
  type SampleObject,
} from "./sample.ts";
export { type DatasetSample, datasetSamples, remakeSample } from "./generate-samples.ts";
export * from "./write-task.ts";
