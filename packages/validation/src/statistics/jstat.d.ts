// The package has no types of its own. These are the functions that bedtwin calls.
declare module "jstat" {
  const jStat: {
    mean(values: readonly number[]): number;
    stdev(values: readonly number[], ofSample?: boolean): number;
    /** The regularised incomplete beta function. */
    ibeta(x: number, a: number, b: number): number;
    beta: { inv(p: number, a: number, b: number): number };
    normal: { inv(p: number, mean: number, deviation: number): number };
    studentt: { inv(p: number, degrees: number): number; cdf(t: number, degrees: number): number };
  };
  export default jStat;
}
