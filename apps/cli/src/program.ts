import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { builds } from "./commands/builds.ts";
import { calibrate } from "./commands/calibrate.ts";
import { compare } from "./commands/compare.ts";
import { demo } from "./commands/demo.ts";
import { fit } from "./commands/fit.ts";
import { inspect } from "./commands/inspect.ts";
import { monitor } from "./commands/monitor.ts";
import { printer } from "./commands/printer.ts";
import { prune } from "./commands/prune.ts";
import { reanalyse } from "./commands/reanalyse.ts";
import { render } from "./commands/render.ts";
import { report } from "./commands/report.ts";
import { run } from "./commands/run.ts";
import { slice } from "./commands/slice.ts";
import { train } from "./commands/train.ts";
import { pod } from "./commands/pod.ts";
import { dataset } from "./commands/dataset.ts";
import { trust } from "./commands/trust.ts";
import { user } from "./commands/user.ts";
import { drill } from "./commands/drill.ts";
import { validate } from "./commands/validate.ts";
import { example } from "./commands/example.ts";
import { explain } from "./commands/explain.ts";
import { view } from "./commands/view.ts";
import { withDevice } from "./device-flag.ts";

/** Each command imports its packages inside its action, so that `--help` loads none of them. */
export function createProgram(): Command {
  const program = new Command("bedtwin")
    .description("A digital twin of a metal powder-bed printer")
    .version(manifest.version)
    .exitOverride();
  for (const command of [
    withDevice(demo()),
    withDevice(run()),
    printer(),
    withDevice(monitor()),
    withDevice(inspect()),
    withDevice(view()),
    builds(),
    withDevice(reanalyse()),
    report(),
    slice(),
    render(),
    calibrate(),
    fit(),
    pod(),
    dataset(),
    trust(),
    user(),
    drill(),
    example(),
    explain(),
    withDevice(validate()),
    withDevice(train()),
    withDevice(prune()),
    withDevice(compare()),
  ]) {
    program.addCommand(command.option("--json", "print the result as one JSON document").exitOverride());
  }
  return program;
}
