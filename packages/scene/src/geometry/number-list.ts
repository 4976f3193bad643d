/** A growing list of numbers that, unlike an array, has room for the largest files and ends as a typed array. */
export class NumberList {
  length = 0;
  #values = new Float64Array(8);

  push(value: number): void {
    if (this.length === this.#values.length) {
      const values = new Float64Array(2 * this.length);
      values.set(this.#values);
      this.#values = values;
    }
    this.#values[this.length++] = value;
  }

  pushAll(values: Float64Array): void {
    for (let at = 0; at < values.length; at++) this.push(values[at]);
  }

  at(index: number): number {
    return this.#values[index];
  }

  view(): Float64Array {
    return this.#values.subarray(0, this.length);
  }
}
