/** A geometry format, with a generated file and what to compare its reading with. */
export interface BenchedFormat {
  name: string;
  extension: string;
  /** The usual file, in words. */
  usual: string;
  /** A file of so many times the usual size. */
  write(times: number): Uint8Array | string;
  peer: string;
  /** The peer's time for the usual file, in which bedtwin has found these areas at these heights. */
  peerMs(path: string, heightsMm: number[], areasMm2: number[]): Promise<number>;
}

export function checkAgreement(ours: number, peers: number, share: number): void {
  if (!(Math.abs(ours / peers - 1) < share))
    throw new Error(`We find ${ours} and the peer ${peers}, so the times cannot be compared`);
}
