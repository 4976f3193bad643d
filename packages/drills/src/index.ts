export type * from "./api.ts";
export { Classroom, type ClassroomLimits } from "./classroom.ts";
export {
  BUILT_IN_DRILLS,
  builtInDrill,
  type Drill,
  readDrill,
  readDrills,
  drillSummaryOf,
} from "./drill-file.ts";
export { drillJsonSchema } from "./drill-schema.ts";
export { partDrillYaml } from "./part-drill.ts";
export { checkDrill, type Rehearsal, rehearse } from "./rehearse.ts";
export { DrillResults, resultsCsv } from "./results.ts";
