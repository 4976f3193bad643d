import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { builds } from "./commands/builds.ts";
import { calibrate } from "./commands/calibrate.ts";
import { compare } from "./commands/compare.ts";
import { dataset } from "./commands/dataset.ts";
import { demo } from "./commands/demo.ts";
import { drill } from "./commands/drill.ts";
import { example } from "./commands/example.ts";
import { explain } from "./commands/explain.ts";
import { fit } from "./commands/fit.ts";
import { fitStrain } from "./commands/fit-strain.ts";
import { inspect } from "./commands/inspect.ts";
import { monitor } from "./commands/monitor.ts";
import { pod } from "./commands/pod.ts";
import { predict } from "./commands/predict.ts";
import { printer } from "./commands/printer.ts";
import { prune } from "./commands/prune.ts";
import { reanalyse } from "./commands/reanalyse.ts";
import { render } from "./commands/render.ts";
import { report } from "./commands/report.ts";
import { run } from "./commands/run.ts";
import { setup } from "./commands/setup.ts";
import { slice } from "./commands/slice.ts";
import { train } from "./commands/train.ts";
import { trust } from "./commands/trust.ts";
import { user } from "./commands/user.ts";
import { validate } from "./commands/validate.ts";
import { view } from "./commands/view.ts";

/** The commands by the user's job, each with the arguments of an example. */
export function commandGroups(): Record<string, [command: Command, example: string][]> {
  const frames = "frames --phase recoat --bed-mm 250 --recoat-axis x";
  return {
    "Build on the simulated printer": [
      [demo(), "bracket.stl"],
      [run(), "three-parts --layers 50"],
      [printer(), "demo --port 4840"],
      [drill(), "far-edge"],
    ],
    "Check a plate before it is built": [
      [predict(), "bracket.stl --out distorted"],
      [fitStrain(), "cantilever.stl --cut-mm 56 --rise-mm 1.28 --out my-alloy.yaml"],
    ],
    "Judge a machine's frames": [
      [setup(), "frames --out camera.yaml"],
      [monitor(), `${frames} --once`],
      [inspect(), frames],
      [calibrate(), "photos --bed-mm 250 --out camera.json"],
      [explain(), "frames/layer_0034.png --phase recoat --bed-mm 250 --recoat-axis x --out heat"],
    ],
    "Look at stored builds": [
      [view(), "--store bedtwin-data"],
      [builds(), "latest"],
      [reanalyse(), "latest --model my.onnx"],
      [report(), "latest --out report.html"],
    ],
    "Make layers and frames": [
      [slice(), "bracket.stl --out references"],
      [render(), "demo --layers 90-95 --out frames"],
      [fit(), `${frames} --out machine.yaml`],
      [dataset(), "--count 1000 --format coco --out dataset"],
    ],
    "Test a monitor": [
      [example(), "python"],
      [validate(), 'quick --monitor "python monitor.py {address}"'],
      [pod(), "trials.csv"],
    ],
    "Make a model": [
      [train(), "build-1 build-2 --bed-mm 250 --recoat-axis x --out my.onnx"],
      [prune(), "bedtwin --percent 20 --out small.onnx"],
      [compare(), "bedtwin my.onnx"],
    ],
    "Control access": [
      [user(), "night-shift --role operator"],
      [trust(), "--store bedtwin-data"],
    ],
  };
}

/** Each command imports its packages inside its action, so that `--help` loads none of them. */
export function createProgram(): Command {
  const program = new Command("bedtwin")
    .description("A digital twin of a metal powder-bed printer")
    .version(manifest.version)
    .commandsGroup("Help:")
    .helpCommand("help [command]", "Show a command's flags and an example")
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .exitOverride();
  for (const [job, commands] of Object.entries(commandGroups())) {
    for (const [command, example] of commands) {
      command
        .helpGroup(`${job}:`)
        .option("--json", "print the result as one JSON document")
        .addHelpText("after", `\nExample:\n  bedtwin ${command.name()} ${example}`)
        .exitOverride();
      program.addCommand(command);
    }
  }
  return program;
}
