/**
 * Keeps the latest result of a function of plain data. The tables of a lens and its light cost as much as many frames,
 * and one simulation after another asks for the same ones. Callers share the result, so they must not change it.
 */
export function keepLast<Data extends unknown[], Result>(
  make: (...data: Data) => Result,
): (...data: Data) => Result {
  let last: { key: string; result: Result } | undefined;
  return (...data) => {
    const key = JSON.stringify(data);
    if (last?.key !== key) last = { key, result: make(...data) };
    return last.result;
  };
}
