import type { Namespace, UAVariable } from "node-opcua-address-space";
import type { Controller } from "../controller.ts";
import type { BuildHost } from "../build-host.ts";
import type { LinkInterceptor } from "./options.ts";
import { READERS } from "./variables.ts";

/**
 * Clients act on these, and sampling could miss a change, so every change is pushed. Pushing the other variables too
 * would slow a build.
 */
const PUSHED_VARIABLES = ["State", "Layer", "AwaitingVerdict"] as const;

/** Tells subscribers of every change in those variables, at any speed. */
export function announceChanges(namespace: Namespace, buildHost: BuildHost, tap: LinkInterceptor): void {
  const cues = PUSHED_VARIABLES.map((name) => {
    const variable = namespace.findNode(`s=Status.${name}`) as UAVariable;
    variable.minimumSamplingInterval = 0;
    return { name, variable, known: undefined as unknown };
  });
  const announce = (): void => {
    const status = tap.isSound ? READERS.Status(buildHost) : undefined;
    for (const cue of cues) {
      if (status?.[cue.name] === cue.known) continue;
      cue.known = status?.[cue.name];
      if (cue.variable.listenerCount("value_changed") > 0)
        cue.variable.emit("value_changed", cue.variable.readValue());
    }
  };
  const follow = (controller: Controller): void => {
    controller.on("change", announce);
    announce();
  };
  follow(buildHost.on("load", follow).controller);
}
