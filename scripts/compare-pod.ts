// Prints figures for docs/results.md: `pod` beside AFRL's published answers, and how often each bound holds.
// Usage: npx tsx scripts/compare-pod.ts FOLDER, where FOLDER holds HitMissData_Good_1.csv of AFRL's POD 4.5.
import { join } from "node:path";
import { type PodFit, fitPod, readTrials } from "@bedtwin/validation";
import seedrandom from "seedrandom";

/** The logit rows of HitMissResults_Good_1.csv. Its a90/95 is interpolated, and so agrees to fewer digits. */
const PUBLISHED = [
  ["b0", -11.832651, 1e-6],
  ["b1", 45.306784, 1e-6],
  ["a90", 0.309664, 1e-6],
  ["a9095", 0.381547, 1e-4],
] as const;
const STUDIES = 1000;
const A50 = 0.26;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Usage: compare-pod.ts FOLDER");
const fit = fitPod((await readTrials(join(folder, "HitMissData_Good_1.csv"))).trials) as PodFit;
console.log("| Quantity | Published | `pod` |\n| --- | --- | --- |");
for (const [name, published, tolerance] of PUBLISHED) {
  console.log(`| ${name} | ${published} | ${fit[name].toFixed(6)} |`);
  if (!(Math.abs(fit[name] - published) <= tolerance)) process.exitCode = 1;
}

console.log("\n| Flaws | Slope | Default | Wald | Likelihood ratio |\n| --- | --- | --- | --- | --- |");
for (const flaws of [30, 60]) {
  for (const slope of [15, 45]) {
    const random = seedrandom(`${flaws} ${slope}`);
    const studies = Array.from({ length: STUDIES }, () =>
      Array.from({ length: flaws }, () => 0.7 * random()).map((size) => ({
        size,
        hit: random() < 1 / (1 + Math.exp(slope * (A50 - size))),
      })),
    );
    const cells = ([undefined, "wald", "likelihood-ratio"] as const).map((bound) => {
      const fits = studies.map((trials) => fitPod(trials, { bound })).filter((each) => each.fitted);
      const held = fits.filter(({ a9095 }) => a9095 >= A50 + Math.log(9) / slope);
      return `${((100 * held.length) / fits.length).toFixed(1)}% of ${fits.length}`;
    });
    console.log(`| ${[flaws, slope, ...cells].join(" | ")} |`);
  }
}
