import { countPixels, MACHINES, planBuild } from "@bedtwin/scene";
import { loadScenario, Simulation } from "../src/index.ts";

/** An 80 mm bed with a small camera, so that hundreds of builds take seconds. */
export function smallMachine(recoater = {}, gasFlow = "-y") {
  return {
    ...MACHINES["eos-m290"],
    name: "small",
    bedMm: [80, 80, 100],
    gridPx: 240,
    recoater: { direction: "+x", blade: "soft", ...recoater },
    gasFlow,
    camera: {
      widthPx: 320,
      heightPx: 300,
      corners: [
        [30, 20],
        [290, 20],
        [305, 280],
        [15, 280],
      ],
    },
  };
}

export const block = { id: 1, shape: "box", sizeMm: [20, 16, 8], at: [30, 40] };

export async function start(source) {
  const scenario = await loadScenario(
    typeof source === "string" ? source : { machine: smallMachine(), parts: [block], ...source },
  );
  return new Simulation(scenario, await planBuild(scenario));
}

/** Builds up to and including a layer, calling `look` after each phase. */
export function buildTo(simulation, lastLayer = Infinity, look = (_simulation) => {}) {
  while (!simulation.outcome && simulation.layersBuilt < lastLayer) {
    simulation.recoat();
    look(simulation);
    if (simulation.outcome) break;
    simulation.expose();
    look(simulation);
  }
  return simulation;
}

export async function build(source, lastLayer = Infinity) {
  return buildTo(await start(source), lastLayer);
}

export function eventsOf(simulation, kind, part = undefined) {
  return simulation
    .truth()
    .filter((event) => event.kind === kind && (part === undefined || event.part === part));
}

export function markOf(simulation, kind) {
  return simulation.labels().marks.find((mark) => mark.kind === kind);
}

export function markedShare(simulation, kind) {
  const { width, height } = simulation.plan.grid;
  return countPixels(markOf(simulation, kind)?.spans ?? new Uint16Array()) / (width * height);
}

export function statesOf(simulation) {
  return simulation.parts().map((part) => part.state);
}
