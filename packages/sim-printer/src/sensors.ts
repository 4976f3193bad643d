import { Random } from "@bedtwin/synth-data";
import type { LayerCycle } from "./layer-cycle.ts";
import { timesRealTime } from "./pace.ts";

export interface Readings {
  oxygenPpm: number;
  gasFlowMPerS: number;
  plateC: number;
  /** The peak of the last stroke. */
  torqueNm: number;
  /** What is left in the hopper. */
  powderL: number;
}

/** Powder alone takes about 1.4 N·m, metal that nicks the blade over 2, and a collision over this. */
export const TORQUE_LIMIT_NM = 6;
const TORQUE_NM = { idle: 1, perDose: 0.2, atCollision: 5, stall: 20 };

/** Each settles towards `rest`, or towards `melting` while the laser is on. */
const OXYGEN_PPM = { start: 900, rest: 250, melting: 700, settlesS: 120 };
const PLATE_C = { start: 80, rest: 80, melting: 150, settlesS: 1800 };
/** Fumes clog the filter. Half of the resulting loss is reached after melting this much. */
const GAS = { cleanMPerS: 2.5, toll: 0.2, halfMm3: 100_000 };
/** The hopper starts with this many times the job's box. */
const SPARE_POWDER = 3;

/** The machine's own sensors. They measure effects in the chamber, and know nothing of the faults that cause them. */
export class Sensors {
  /** Undefined in a replay, which has only frames. */
  readings?: Readings;
  readonly #cycle: LayerCycle;
  #oxygenPpm = OXYGEN_PPM.start;
  #plateC = PLATE_C.start;
  #meltedMm3 = 0;

  constructor(cycle: LayerCycle) {
    this.#cycle = cycle;
    this.#read();
  }

  /** Call this after every step. */
  follow(): void {
    const { moment, areaMm2, simulation } = this.#cycle;
    const isMelting = moment.phase === "exposure" && areaMm2 > 0;
    const seconds = timesRealTime(1)(moment.phase, areaMm2) / 1000;
    const settle = (value: number, { rest, melting, settlesS }: typeof PLATE_C): number => {
      const goal = isMelting ? melting : rest;
      return goal + (value - goal) * Math.exp(-seconds / settlesS);
    };
    this.#oxygenPpm = settle(this.#oxygenPpm, OXYGEN_PPM);
    this.#plateC = settle(this.#plateC, PLATE_C);
    if (isMelting) this.#meltedMm3 += (areaMm2 * simulation.plan.layerUm) / 1000;
    this.#read();
  }

  #read(): void {
    const { moment, simulation } = this.#cycle;
    const { bladeLoad, powder, plan, settings } = simulation;
    if (bladeLoad === undefined || !powder) return;
    // Not keyed by the seed, which the noise would give away.
    const random = new Random(0, "sensors", plan.name, moment.layer, moment.phase, moment.attempt);
    const noisy = (value: number, spread: number): number =>
      Number((value + spread * random.normal()).toPrecision(4));
    const { idle, perDose, atCollision, stall } = TORQUE_NM;
    const strokeNm = noisy(
      Math.min(stall, idle + perDose * settings.dose + atCollision * bladeLoad ** 2),
      0.03,
    );
    const [widthMm, depthMm] = plan.machine.bedMm;
    const filledL = Math.ceil((SPARE_POWDER * widthMm * depthMm * plan.layerCount * plan.layerUm) / 1e9);
    this.readings = {
      oxygenPpm: noisy(this.#oxygenPpm, 4),
      gasFlowMPerS: noisy(
        GAS.cleanMPerS * (1 - (GAS.toll * this.#meltedMm3) / (this.#meltedMm3 + GAS.halfMm3)),
        0.01,
      ),
      plateC: noisy(this.#plateC, 0.05),
      torqueNm: this.#cycle.isCoated ? strokeNm : (this.readings?.torqueNm ?? 0),
      powderL: Math.max(0, Number((filledL - powder.suppliedMm3 / 1e6).toFixed(3))),
    };
  }
}
