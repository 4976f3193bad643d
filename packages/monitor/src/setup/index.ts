// From a folder of frames to a config. Nothing here decides a verdict: a person confirms each proposal.
export { type FileRow, type FileTable, fileTableOf } from "./file-table.ts";
export { proposeSetup, type SetupProposals } from "./propose.ts";
export { sampleVerdict } from "./sample-verdict.ts";
export { writeConfig } from "./write-config.ts";
