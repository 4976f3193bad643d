/** Symbols of deflate's alphabet: 256 bytes, the end of the block, and the lengths of matches. */
const SYMBOLS = 286;
const END = 256;

/** Two codes of this length and the bits of an unfinished byte fit one 32-bit write. */
const LONGEST_CODE = 12;

const LENGTHS_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const ADLER_MODULUS = 65_521;

/** More than the header, the end and the checksum take. */
const HEADER_BYTES = 200;

/** Every block is written here, so one must be copied out before the next is begun. */
let scratch = new DataView(new ArrayBuffer(0));

export const MATCH_BYTES = { least: 3, most: 258 };

/** The token for a match of so many bytes. Tokens below 256 are bytes. */
export function matchToken(bytes: number): number {
  return END + bytes;
}

/** A zlib stream of one block, under a Huffman code made for it (RFC 1950 and 1951). */
export class DeflateBlock {
  /** For each token, its bits and how many they are, as `bits << 5 | count`. */
  readonly codes = new Int32Array(matchToken(MATCH_BYTES.most) + 1);
  readonly view: DataView;
  /** The next byte to write, and the bits that wait for it. Hot loops keep these in locals meanwhile. */
  at = 0;
  waiting = 0;
  waitingCount = 0;

  /** Only tokens that are counted get a code. Every match reaches `distance` bytes back. */
  constructor(tokenCounts: ArrayLike<number>, mostTokens: number, distance: 1 | 2 = 1) {
    const counts = new Float64Array(SYMBOLS);
    for (let token = 0; token < tokenCounts.length; token++) {
      if (tokenCounts[token] > 0) counts[symbolOf(token).symbol] += tokenCounts[token];
    }
    counts[END] = 1;
    const lengths = codeLengths(counts);
    const codes = canonicalCodes(lengths);
    for (let token = 0; token < this.codes.length; token++) {
      if (token !== END && !(tokenCounts[token] > 0)) continue;
      const { symbol, extra, extraCount } = symbolOf(token);
      const count = lengths[symbol] + extraCount;
      const bits = codes[symbol] | (extra << lengths[symbol]);
      this.codes[token] =
        token > END ? ((bits | ((distance - 1) << count)) << 5) | (count + 1) : (bits << 5) | count;
    }

    const mostBits = this.codes.reduce((most, code) => Math.max(most, code & 31), 0);
    const mostBytes = HEADER_BYTES + Math.ceil((mostTokens * mostBits) / 8);
    if (scratch.byteLength < mostBytes) scratch = new DataView(new ArrayBuffer(mostBytes));
    this.view = scratch;
    this.#write(0x0178, 16);
    // The last block, with a code of its own for all symbols and two distances, whose lengths take four bits each.
    this.#write(0b101 | ((SYMBOLS - 257) << 3) | (1 << 8) | ((LENGTHS_ORDER.length - 4) << 13), 17);
    for (const size of LENGTHS_ORDER) this.#write(size < 16 ? 4 : 0, 3);
    for (const size of [...lengths, 1, 1]) this.#write(reversed(size, 4), 4);
  }

  put(token: number): void {
    this.#write(this.codes[token] >> 5, this.codes[token] & 31);
  }

  putAll(tokens: Uint16Array): void {
    const { codes, view } = this;
    let { at, waiting, waitingCount } = this;
    for (let next = 0; next < tokens.length; next++) {
      const code = codes[tokens[next]];
      waiting |= (code >> 5) << waitingCount;
      waitingCount += code & 31;
      view.setInt32(at, waiting, true);
      at += waitingCount >> 3;
      waiting >>= waitingCount & 24;
      waitingCount &= 7;
    }
    Object.assign(this, { at, waiting, waitingCount });
  }

  finish(checksum: Adler): Uint8Array {
    this.put(END);
    const end = this.at + Math.sign(this.waitingCount);
    this.view.setUint32(end, checksum.value);
    return new Uint8Array(this.view.buffer, 0, end + 4);
  }

  #write(bits: number, count: number): void {
    const all = this.waiting | (bits << this.waitingCount);
    const total = this.waitingCount + count;
    this.view.setInt32(this.at, all, true);
    this.at += total >> 3;
    this.waiting = all >>> (total & 24);
    this.waitingCount = total & 7;
  }
}

/** zlib's checksum, taken from the sums of whole stretches of bytes. */
export class Adler {
  #low = 1;
  #high = 0;

  /** `sumOfSums` adds up the running sum as it stands after each byte. */
  add(bytes: number, sum: number, sumOfSums: number): void {
    this.#high += bytes * this.#low + sumOfSums;
    this.#low += sum;
    // A remainder takes long, and these stay exact for a good while without one.
    if (this.#high < 2 ** 44) return;
    this.#high %= ADLER_MODULUS;
    this.#low %= ADLER_MODULUS;
  }

  get value(): number {
    return (this.#high % ADLER_MODULUS) * 0x10000 + (this.#low % ADLER_MODULUS);
  }
}

function symbolOf(token: number): { symbol: number; extra: number; extraCount: number } {
  if (token <= END) return { symbol: token, extra: 0, extraCount: 0 };
  if (token === matchToken(MATCH_BYTES.most)) return { symbol: SYMBOLS - 1, extra: 0, extraCount: 0 };
  const beyond = token - matchToken(MATCH_BYTES.least);
  const extraCount = Math.max(0, 29 - Math.clz32(beyond));
  const symbol = END + 1 + 4 * extraCount + (beyond >> extraCount);
  return { symbol, extra: beyond & ((1 << extraCount) - 1), extraCount };
}

/** Huffman's lengths. Rare symbols are counted as commoner until no code is too long. */
function codeLengths(counts: Float64Array): Uint8Array {
  const used = [...counts.keys()]
    .filter((symbol) => counts[symbol] > 0)
    .sort((a, b) => counts[a] - counts[b]);
  const leaves = used.length;
  const total = counts.reduce((sum, count) => sum + count);
  for (let floor = total / 2 ** LONGEST_CODE; ; floor *= 1.5) {
    // Leaves come first and joined nodes after them, both in rising weight.
    const weights = used.map((symbol) => Math.max(counts[symbol], floor));
    const parents: number[] = [];
    for (let leaf = 0, joined = leaves; weights.length < 2 * leaves - 1;) {
      const lightest = (): number =>
        leaf < leaves && !(weights[joined] < weights[leaf]) ? leaf++ : joined++;
      const [a, b] = [lightest(), lightest()];
      parents[a] = parents[b] = weights.push(weights[a] + weights[b]) - 1;
    }
    const depths = new Uint8Array(weights.length);
    for (let node = weights.length - 2; node >= 0; node--) depths[node] = depths[parents[node]] + 1;
    if (depths.some((depth) => depth > LONGEST_CODE)) continue;
    const lengths = new Uint8Array(SYMBOLS);
    used.forEach((symbol, leaf) => (lengths[symbol] = depths[leaf]));
    return lengths;
  }
}

/** Each symbol's code, with its first bit lowest. */
function canonicalCodes(lengths: Uint8Array): Int32Array {
  const codes = new Int32Array(SYMBOLS);
  for (let length = 1, next = 0; length <= LONGEST_CODE; length++, next <<= 1) {
    for (let symbol = 0; symbol < SYMBOLS; symbol++) {
      if (lengths[symbol] === length) codes[symbol] = reversed(next++, length);
    }
  }
  return codes;
}

function reversed(bits: number, count: number): number {
  let result = 0;
  for (let bit = 0; bit < count; bit++) result = (result << 1) | ((bits >> bit) & 1);
  return result;
}
