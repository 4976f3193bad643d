// The little of occt-import-js that is used; it has no types of its own.
declare module "occt-import-js" {
  export interface StepNode {
    name: string;
    meshes: number[];
    children: StepNode[];
  }

  export interface StepMesh {
    name: string;
    attributes: { position: { array: number[] } };
    brep_faces: unknown[];
    index: { array: number[] };
  }

  interface Importer {
    ReadStepFile(
      bytes: Uint8Array,
      options: object,
    ): { success: boolean; root: StepNode; meshes: StepMesh[] };
  }

  export default function load(options: { print(): void; printErr(): void }): Promise<Importer>;
}
