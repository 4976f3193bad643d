/** A line on stderr that is written over in place. It shows only on a terminal, so logs stay clean. */
export function progressLine(): { show(text: string): void; clear(): void } {
  const show = (text: string): void => {
    if (process.stderr.isTTY) process.stderr.write(`\r\u001B[K${text}`);
  };
  return { show, clear: () => show("") };
}
