// Scores the monitor on the two papers' builds, without OPC UA and without acting on its verdicts.
// npx tsx scripts/stories.ts [STORY...] --seeds 11,12 [--layers 1-60,640-670] [--model FILE] [--policy FILE] [--verbose]
import { parseArgs } from "node:util";
import { Analyser, type FrameResult, loadPolicy, loadSegmenter } from "@bedtwin/monitor";
import { planBuild, Rectifier } from "@bedtwin/scene";
import { loadScenario, Simulation, type TruthEvent } from "@bedtwin/synth-data";
import { type Finding, findingsOf } from "../packages/validation/src/score/finding.ts";
import {
  describeLayers,
  type AnsweredFrame,
  type Score,
  scoreFindings,
} from "../packages/validation/src/score/score.ts";

const ACCURACY = 0.993;

interface Watched {
  truth: TruthEvent[];
  findings: Finding[];
  score: Score;
}

type Judge = (build: Watched) => { met: boolean; text: string };

const STORIES: Record<string, Judge> = {
  "short-feed-gap": byLayers,
  "super-elevation-stop": byLayers,
  "three-parts": byParts,
};

function byLayers({ score: { layers } }: Watched): ReturnType<Judge> {
  const wrong = `${layers.wrong.slice(0, 20).join(" ")}${layers.wrong.length > 20 ? " …" : ""}`;
  const counts = `${layers.faulty} faulty, ${layers.faint} too faint to see; wrong: ${wrong || "none"}`;
  return { met: (layers.accuracy ?? 0) >= ACCURACY, text: `${describeLayers(layers)} (${counts})` };
}

/** Part 4 is the healthy one. A streak or a jolt that merely crosses it does not blame it. */
function byParts({ findings, score }: Watched): ReturnType<Judge> {
  const hit = score.collisions.find(({ part }) => part === 6);
  const blamed = findings.filter(
    ({ kind, parts }) => (kind === "super-elevation" || kind === "deviation") && parts.includes(4),
  );
  const warning = hit?.warningLayers
    ? `flagged ${hit.warningLayers} layers before it is hit in layer ${hit.layer}`
    : "not flagged before it is hit";
  return {
    met: Boolean(hit?.warningLayers) && blamed.length === 0,
    text: `part 6 ${warning}; part 4 flagged in ${blamed.length} frames`,
  };
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: "string", default: "1" },
    layers: { type: "string", default: "1-Infinity" },
    model: { type: "string" },
    policy: { type: "string" },
    verbose: { type: "boolean" },
  },
});
const seeds = flags.seeds.split(",").map(Number);
const ranges = flags.layers.split(",").map((range) => range.split("-").map(Number));
const names = positionals.length > 0 ? positionals : Object.keys(STORIES);
if (!names.every((name) => Object.hasOwn(STORIES, name)) || [...seeds, ...ranges.flat()].some(Number.isNaN)) {
  console.error(
    `Name any of ${Object.keys(STORIES).join(", ")}, with --seeds 11,12 and --layers 1-60,640-670.`,
  );
  process.exit(2);
}
const [segmenter, policy] = await Promise.all([loadSegmenter(flags.model), loadPolicy(flags.policy)]);

/** Builds every layer up to the last that is asked for, and photographs only those that are. */
async function watch(source: string, seed: number): Promise<Watched & { raised: number }> {
  const scenario = { ...(await loadScenario(source)), seed };
  const plan = await planBuild(scenario);
  const { grid, machine } = plan;
  const simulation = new Simulation(scenario, plan);
  const rectifier = new Rectifier(machine.camera, grid);
  const analyser = new Analyser(segmenter, { grid, recoatDirection: machine.recoater.direction, policy });
  const findings: Finding[] = [];
  const looks: AnsweredFrame[] = [];
  let raised = 0;
  const lastLayer = Math.max(...ranges.flat());
  for (let layer = 1; layer <= lastLayer && !simulation.outcome; layer++) {
    for (const step of ["recoat", "expose"] as const) {
      if (simulation.outcome) break;
      simulation[step]();
      if (!ranges.some(([first, last = first]) => first <= layer && layer <= last)) continue;
      const frames = simulation.photograph();
      const beds = frames.map(({ image }) => rectifier.rectify(image));
      const result = await analyser.analyse(frames[0], beds, simulation.reference(layer));
      findings.push(...findingsOf(result));
      looks.push({ layer, judged: result.judged });
      if (result.action !== "continue") raised++;
      if (flags.verbose && result.incidents.length > 0) console.error(lineOf(result));
    }
  }
  const truth = simulation.truth();
  return { truth, findings, raised, score: scoreFindings(truth, findings, looks) };
}

function lineOf({ layer, phase, action, reason, defects }: FrameResult): string {
  return `  ${layer} ${phase}, ${action}: ${reason} [${defects.map(({ kind }) => kind).join(", ")}]`;
}

for (const name of names) {
  for (const seed of seeds) {
    const build = await watch(name, seed);
    const { met, text } = STORIES[name](build);
    console.log(
      `${met ? "met   " : "MISSED"} ${name}, seed ${seed}: ${text}; ${build.raised} verdicts other than continue`,
    );
    if (!met) process.exitCode = 1;
  }
}
