// A user's program. The install test compiles it against the installed package and runs it.
import { InputError, type RunReport, Simulation, loadScenario, planBuild, runBuild } from "bedtwin";
import * as lab from "bedtwin/lab";
import * as monitor from "bedtwin/monitor";
import * as scene from "bedtwin/scene";
import * as printer from "bedtwin/sim-printer";
import * as synthData from "bedtwin/synth-data";
import * as viewer from "bedtwin/viewer";

const report: RunReport = await runBuild("healthy", { layers: 3 });
// @ts-expect-error The types are real ones, not `any`.
report.layersBuilt satisfies string;

const scenario = await loadScenario("healthy");
const simulation = new Simulation(scenario, await planBuild(scenario));
simulation.recoat();
simulation.expose();

const error: unknown = await synthData.loadScenario("missing.yaml").catch((cause: unknown) => cause);

const png = await scene.encodeGrey({ width: 3, height: 1, data: Uint8Array.of(1, 2, 3) }, "png");

console.log(
  JSON.stringify({
    layersRun: report.layersBuilt,
    layersSimulated: simulation.layersBuilt,
    sharesErrorClass: error instanceof InputError && error instanceof scene.InputError,
    decodedPixels: [...(await scene.readGreyImage(png)).data],
    emptyPackages: [lab, monitor, printer, viewer].filter((names) => Object.keys(names).length === 0).length,
  }),
);
