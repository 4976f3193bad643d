import type { Inputs, Outputs } from "@bedtwin/protocol";
import type { LinkFault } from "@bedtwin/scene";

type FrameFault = Extract<LinkFault, { kind: `${string}-frame` }>;
type Asked = Inputs<"Monitor.NextFrame">;
type Served = Outputs<"Monitor.NextFrame">;

/** The share of a frame's bytes that a corruption inverts, so that a client which ignores the checksum sees a band. */
const DAMAGED_SHARE = 0.02;

/** Loses, repeats and damages frames on their way to whoever asks. */
export class FrameFaults {
  /** `left` counts the reads that a fault has yet to meet. */
  readonly #live: { fault: FrameFault; attempt: number; left: number }[] = [];
  #toRepeat?: Served;

  add(fault: FrameFault, attempt: number): void {
    const left = fault.kind === "corrupt-frame" ? fault.times : fault.kind === "lost-frame" ? Infinity : 1;
    this.#live.push({ fault, attempt, left });
  }

  async next(asked: Asked, answer: (asked: Asked) => Promise<Served>): Promise<Served> {
    const again = this.#toRepeat;
    if (again?.Sequence === asked.After) {
      this.#toRepeat = undefined;
      return again;
    }
    let frame = await answer(asked);
    while (this.#meets(frame, "lost-frame")) frame = await answer({ ...asked, After: frame.Sequence });
    if (this.#meets(frame, "repeated-frame")) this.#toRepeat = frame;
    return this.#meets(frame, "corrupt-frame") ? { ...frame, Pixels: damaged(frame.Pixels) } : frame;
  }

  #meets({ Layer, Phase, Attempt, Lamp }: Served, kind: FrameFault["kind"]): boolean {
    const met = this.#live.find(({ fault, attempt, left }) => {
      const lamp = fault.kind === "lost-frame" ? (fault.lamp ?? Lamp) : Lamp;
      const isIt = fault.layer === Layer && fault.phase === Phase && attempt === Attempt && lamp === Lamp;
      return isIt && fault.kind === kind && left > 0;
    });
    if (met) met.left--;
    return met !== undefined;
  }
}

/** A copy, since the printer keeps the frame and may be asked for it again. */
function damaged(bytes: Uint8Array): Uint8Array {
  const copy = new Uint8Array(bytes);
  const first = copy.length >> 1;
  for (let at = first; at < first + copy.length * DAMAGED_SHARE; at++) copy[at] ^= 0xff;
  return copy;
}
