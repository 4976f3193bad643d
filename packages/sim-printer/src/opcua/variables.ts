import type { VariableGroup, Variables } from "@bedtwin/protocol";
import type { BuildHost } from "../build-host.ts";

/** Everything that a client can read. It comes from the plan and the controller, never from faults or truth. */
export const READERS: { [G in VariableGroup]: (buildHost: BuildHost) => Variables<G> } = {
  Job({ controller: { build, cycle }, jobs }) {
    const { name, machine, grid, layerUm, parts, firstLayer = 1 } = cycle.simulation.plan;
    return {
      Build: build,
      Name: name,
      Machine: machine.name,
      LayerUm: layerUm,
      FirstLayer: firstLayer,
      LayerCount: cycle.layerCount,
      RecoatDirection: machine.recoater.direction,
      GridWidth: grid.width,
      GridHeight: grid.height,
      MmPerPx: grid.mmPerPx,
      PartIds: parts.map((part) => part.id),
      PartNames: parts.map((part) => part.name),
      Phases: [...cycle.phases],
      Available: [...jobs.keys()],
    };
  },
  Plan: ({ controller: { cycle } }) => ({
    LayerCount: cycle.simulation.plan.layerCount,
    Simulated: !cycle.isReplay,
  }),
  Calibration({ controller }) {
    const { calibration } = controller.camera;
    return {
      WidthPx: calibration.widthPx,
      HeightPx: calibration.heightPx,
      Corners: calibration.corners.flat(),
      Distortion: calibration.distortion,
      HigherDistortion: calibration.higherDistortion ?? [0, 0],
      AxisOffsetPx: calibration.axisOffsetPx ?? [0, 0],
    };
  },
  Camera: ({ controller: { camera, cycle } }) => ({
    IsOpen: camera.isOpen,
    Mode: camera.mode,
    Exposure: cycle.simulation.settings.exposure,
    WidthPx: camera.calibration.widthPx,
    HeightPx: camera.calibration.heightPx,
  }),
  Status({ controller }) {
    const { moment, simulation } = controller.cycle;
    return {
      State: controller.state,
      Reason: controller.reason,
      Layer: moment.layer,
      Phase: moment.phase,
      Attempt: moment.attempt,
      LayersBuilt: simulation.layersBuilt,
      ExcludedParts: [...simulation.excluded],
      AwaitingVerdict: controller.isAwaitingVerdict,
      LastFrame: controller.feed.lastSequence,
      ActionCount: controller.log.length,
      Dose: simulation.settings.dose,
    };
  },
  Log: ({ controller: { log } }) => ({
    Times: log.map(({ atMs }) => new Date(atMs).toISOString()),
    Layers: log.map(({ layer }) => layer),
    Actions: log.map(({ order }) => order.action),
    Parts: log.map(({ order }) => ("part" in order ? order.part : 0)),
    Doses: log.map(({ order }) => ("dose" in order ? order.dose : 0)),
    Exposures: log.map(({ order }) => ("exposure" in order ? order.exposure : 0)),
  }),
};
