import { parse } from "node:path";
import type { Cantilever } from "@bedtwin/synth-data";
import { Command, InvalidArgumentError } from "commander";
import { numberIn } from "../flags.ts";
import { type JsonFlag, log, report } from "../output.ts";
import { table } from "../table.ts";

interface Flags extends JsonFlag {
  cutMm: number;
  riseMm: Cantilever["rises"];
  out: string;
  force?: boolean;
}

export function fitStrain(): Command {
  return new Command("fit-strain")
    .description("Fit a material's inherent strain to a cantilever that you built, cut and measured")
    .argument("<cantilever>", "its geometry file, or a scenario of it alone; its free end lies at low x")
    .requiredOption(
      "--cut-mm <n>",
      "how far it was cut from the plate, from the free end",
      numberIn({ min: 1 }),
    )
    .requiredOption(
      "--rise-mm <x=rise,...>",
      "how far its top rose, at each x from the free end; or just the tip's rise",
      riseList,
    )
    .requiredOption("--out <file>", "the material file to write, for a scenario's `material`")
    .option("--force", "replace that file")
    .action(async (source: string, flags: Flags) => {
      const { out, force = false } = flags;
      const { checkOutputs, writeOutput } = await import("@bedtwin/scene");
      const synthData = await import("@bedtwin/synth-data");
      const { stringify } = await import("yaml");
      checkOutputs([out], force);
      const fit = await synthData.fitStrain(await synthData.loadScenario(source), {
        cutMm: flags.cutMm,
        rises: flags.riseMm,
      });
      const { name, ext } = parse(out);
      const alloy = { ...fit.alloy, name };
      await writeOutput(
        out,
        [ext.toLowerCase() === ".json" ? `${JSON.stringify(alloy, null, 2)}\n` : stringify(alloy)],
        force,
      );
      for (const note of fit.notes) log(note);
      const rows = fit.rises.map(({ xMm, riseMm, fittedMm }) => [
        xMm,
        riseMm.toFixed(3),
        fittedMm.toFixed(3),
      ]);
      const check = rows.length > 1 ? `${fit.rmsMm.toFixed(3)} mm rms` : "one measurement cannot check it";
      report(flags, { ...fit, alloy, file: out }, () =>
        [
          ...table(["x mm", "Measured mm", "Fitted mm"], rows),
          "",
          `Strain ${alloy.strain} (${check}), written to ${out}.`,
          `Its modulus, Poisson's ratio and density are those of ${fit.alloy.name}; edit them there if yours differ.`,
        ].join("\n"),
      );
    });
}

function riseList(text: string): Cantilever["rises"] {
  const entries = text.split(",").map((entry) => entry.split("="));
  if (entries.some(({ length }) => length > 2 || (length === 1 && entries.length > 1))) {
    throw new InvalidArgumentError(
      "Expected the tip's rise, such as 1.28, or places and rises, such as 0.5=1.28,14.5=0.75.",
    );
  }
  return entries.map((entry) => ({
    xMm: entry.length > 1 ? numberIn({})(entry[0]) : 0,
    riseMm: numberIn({})(entry.at(-1)!),
  }));
}
