/** Aborts on Ctrl-C or SIGTERM, so that a command can close its store and children. A second one kills at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => controller.abort());
  return controller.signal;
}
