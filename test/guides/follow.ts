// Follows a page of docs/guides as its reader would, block by block:
//   sh    Each line is a command, which the test must ask for in its turn.
//   text  Lines that the command before it prints, whatever their numbers.
//   yaml  A file to save, named by the comment in its first line.
//   diff  A change to the file that its first line names.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { expect, onTestFinished, vi } from "vitest";

/** The install test names the command that it has installed. */
const BEDTWIN = process.env.BEDTWIN_UNDER_TEST ?? resolve("dist/cli.js");

/** Ignores numbers and the widths of columns. */
const gist = (text) =>
  text
    .replaceAll(/[-+]?\d[\d.,]*/g, "#")
    .replaceAll(/ +/g, " ")
    .trim();

function stepsOf(page) {
  const markdown = readFileSync(join("docs/guides", page), "utf8");
  return [...markdown.matchAll(/^```(\w*)\n(.*?)\n```$/gms)].flatMap(([, kind, block]) =>
    (kind === "sh" ? block.split("\n") : [block]).map((text) => ({ kind, text })),
  );
}

export function follow(page, env = {}) {
  const steps = stepsOf(page);
  const root = mkdtempSync(join(tmpdir(), "bedtwin-guide-"));
  const [bin, folder] = ["bin", "work"].map((name) => join(root, name));
  for (const each of [bin, folder]) mkdirSync(each);
  symlinkSync(BEDTWIN, join(bin, "bedtwin"));
  const path = (name) => join(folder, name);
  const read = (name) => readFileSync(path(name), "utf8");
  const write = (name, text) => writeFileSync(path(name), text);
  const running = new Set();
  onTestFinished(({ task }) => {
    for (const { pid } of running) process.kill(-pid, "SIGKILL");
    rmSync(root, { recursive: true, maxRetries: 5 });
    if (task.result.state !== "fail") expect(steps, `the steps of ${page} that were never taken`).toEqual([]);
  });

  function edit({ kind, text }) {
    const [heading, ...lines] = text.split("\n");
    const file = heading.split(" ")[1];
    if (kind === "yaml") return write(file, text);
    expect(kind).toBe("diff");
    const without = (sign) =>
      lines.flatMap((line) => (line.startsWith(sign) ? [] : line.slice(1))).join("\n");
    expect(read(file)).toContain(without("+"));
    write(file, read(file).replace(without("+"), without("-")));
  }

  function shell(command, shown = "") {
    const PATH = [bin, env.PATH ?? [], process.env.PATH].flat().join(delimiter);
    const child = spawn("bash", ["--norc", "-c", command], {
      cwd: folder,
      detached: true,
      env: { ...process.env, ...env, PATH },
    });
    running.add(child);
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
    const closed = once(child, "close").finally(() => running.delete(child));
    const end = async (exitCode = 0) => {
      expect((await closed)[0], `${command}\n${output}`).toBe(exitCode);
      for (const line of shown.split("\n")) expect(gist(output)).toContain(gist(line));
      return output;
    };
    return {
      end,
      async printed(pattern) {
        await vi.waitUntil(() => pattern.test(output) || !running.has(child), { timeout: 400_000 });
        expect(output).toMatch(pattern);
        return pattern.exec(output);
      },
      ctrlC() {
        process.kill(-child.pid, "SIGINT");
        return end();
      },
    };
  }

  /** Makes the edits that lead up to the guide's next command, and starts that. */
  function start(beginning, moreFlags = "") {
    while (steps[0].kind !== "sh") edit(steps.shift());
    const { text } = steps.shift();
    expect(text.slice(0, beginning.length)).toBe(beginning);
    return shell(`${text} ${moreFlags}`, steps[0]?.kind === "text" ? steps.shift().text : "");
  }

  return {
    path,
    read,
    write,
    start,
    run: (beginning, exitCode) => start(beginning).end(exitCode),
    /** Runs a command that is not in the guide: to make what a reader would bring, or to look at a result. */
    aside: (command) => shell(command).end(),
  };
}
