export * from "./bed/surface.ts";
export * from "./random.ts";
export * from "./camera/camera.ts";
