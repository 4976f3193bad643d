import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, firefox } from "playwright-core";

/** The browser named by CHROMIUM, or the one on the PATH, with WebGL in software. FIREFOX names one to use instead. */
export function launch(hasWebGl = true): Promise<Browser> {
  if (process.env.FIREFOX)
    return firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX,
      firefoxUserPrefs: { "webgl.disabled": !hasWebGl },
    });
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
