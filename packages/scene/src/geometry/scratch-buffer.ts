/**
 * Working memory for a hot loop: returns a function that lends an array of at least some length, with stale
 * contents. Allocating a typed array takes longer than cutting a small mesh.
 */
export function scratchBuffer<T extends ArrayLike<number>>(
  Type: new (length: number) => T,
): (length: number) => T {
  let array = new Type(0);
  return (length) => (array.length < length ? (array = new Type(2 * length)) : array);
}
