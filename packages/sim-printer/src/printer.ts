import { skipRsaSelfTest } from "@bedtwin/protocol";
import type { LinkFault } from "@bedtwin/scene";
import type { Controller } from "./controller.ts";
import type { ChamberProcess } from "./layer-cycle.ts";
import { FaultyLink } from "./link/faulty-link.ts";
import type { PrinterServer, ServerOptions } from "./opcua/options.ts";
import {
  type Build,
  type BuildOptions,
  type JobSource,
  simulate,
  BuildHost,
  type BuildHostOptions,
} from "./build-host.ts";

export interface PrinterOptions extends BuildHostOptions, Omit<ServerOptions, "tap"> {
  /** Hears of every build before its first step, the first one included. */
  onBuild?(controller: Controller): void;
}

/** `controller` and `finished` are those of the present build. */
export interface Printer extends PrinterServer, Readonly<Build>, AsyncDisposable {
  /** The faults in the scenario's `link` that have struck the present build so far. */
  readonly linkFaults: readonly LinkFault[];
  /** Puts another build in the present one's place, without the cost of another server. */
  load(simulation: ChamberProcess, options?: BuildOptions): Build;
}

/** Starts a printer that answers OPC UA, by default on a free port of this computer alone. */
export async function startPrinter(source: JobSource, options: PrinterOptions = {}): Promise<Printer> {
  const buildHost = new BuildHost(await simulate(source), options);
  const link = new FaultyLink(buildHost);
  skipRsaSelfTest();
  const { serve } = await import("./opcua/server.ts");
  const server = await serve(buildHost, { ...options, tap: link });
  link.server = server;
  const { onBuild } = options;
  if (onBuild) onBuild(buildHost.on("load", onBuild).controller);
  buildHost.switchOn();

  const close = (): Promise<void> => {
    buildHost.switchOff();
    link.close();
    return server.close();
  };
  return {
    ...server,
    get controller() {
      return buildHost.controller;
    },
    get finished() {
      return buildHost.build.finished;
    },
    get linkFaults() {
      return link.struck;
    },
    load: (simulation, changes) => buildHost.load(simulation, changes),
    close,
    [Symbol.asyncDispose]: close,
  };
}
