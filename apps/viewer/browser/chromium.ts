import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** The browser named by CHROMIUM, or the one on the PATH, with WebGL in software. */
export function launch(hasWebGl = true): Promise<Browser> {
  const executablePath =
    process.env.CHROMIUM ??
    process.env
      .PATH!.split(delimiter)
      .flatMap((folder) =>
        ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
      )
      .find(existsSync);
  if (!executablePath) throw new Error("Put chromium on the PATH, or set CHROMIUM to a browser's file.");
  return chromium.launch({
    executablePath,
    args: ["--disable-quic", hasWebGl ? "--enable-unsafe-swiftshader" : "--disable-3d-apis"],
  });
}
