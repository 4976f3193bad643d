export * from "./fit-folder.ts";
export { fitMachine, type FitOptions, type MachineFit } from "./fit-machine.ts";
export type { Grain } from "./measure/grain.ts";
export type { Light } from "./measure/light.ts";
export * from "./measure/look.ts";
export type { MetalLook } from "./measure/metal.ts";
