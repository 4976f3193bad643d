import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Annotation, type Judge, loadJudge, Store, watchPrinter } from "@bedtwin/monitor";
import { InputError } from "@bedtwin/scene";
import { baselineMonitor, isBaseline } from "./baselines.ts";
import { type Monitor, externalMonitor } from "./command.ts";

export type { Monitor };

export interface MonitorChoice {
  /** `bedtwin`, which is the default; `always-fine`, `always-alarm` or `random`; for one run, `wait`; or else a shell command. */
  monitor?: string;
  /** For `bedtwin`: a model's name or file. */
  model?: string;
  /** For `bedtwin`: a preset's name or a file. */
  policy?: string;
  /** For `bedtwin`: how metal is shared among the parts. */
  annotation?: Annotation;
  /** For `bedtwin`: where its network runs. */
  device?: string;
}

const OWN = "bedtwin";
/** Stands for a monitor that the user starts by hand, which only a single run can wait for. */
const BY_HAND = "wait";

/** Those fields alone, which can be sent to another process. */
export function monitorChoiceOf({
  monitor,
  model,
  policy,
  annotation,
  device,
}: MonitorChoice): MonitorChoice {
  return { monitor, model, policy, annotation, device };
}

export function isOwnMonitor({ monitor = OWN }: MonitorChoice): boolean {
  return monitor === OWN;
}

export function isStartedByHand({ monitor }: MonitorChoice): boolean {
  return monitor === BY_HAND;
}

export function isExternalMonitor({ monitor = OWN }: MonitorChoice): boolean {
  return monitor !== OWN && !isBaseline(monitor);
}

/** Those that were given, each under the name of its flag. */
export function monitorSettingsOf({
  model,
  policy,
  annotation,
}: MonitorChoice): [flag: string, value: string][] {
  return Object.entries({ model, policy, annotation }).flatMap(([flag, value]) =>
    value ? [[flag, value]] : [],
  );
}

export function monitorName({ monitor = OWN, ...choice }: MonitorChoice): string {
  const settings = monitorSettingsOf(choice)
    .map((setting) => setting.join(" "))
    .join(", ");
  return settings ? `${monitor} (${settings})` : withoutSecrets(monitor);
}

/** The command is in every report, and those are passed on. */
export function withoutSecrets(command: string): string {
  const name = "(?:key|token|secret|password)";
  const setting = new RegExp(String.raw`((?:^|\s)-[\w-]*${name} +|${name}=)(?:"[^"]*"|'[^']*'|\S+)`, "gi");
  return command.replaceAll(/(:\/\/)[^\s/]+@/g, "$1…@").replaceAll(setting, "$1…");
}

export async function loadMonitor(choice: MonitorChoice): Promise<Monitor> {
  const { monitor = OWN } = choice;
  if (monitor === OWN) return ownMonitor(await loadJudge(choice));
  checkChoice(choice);
  if (isStartedByHand(choice))
    throw new InputError("bad-monitor", "A campaign starts its monitor for each build. Give its command.");
  return isBaseline(monitor) ? baselineMonitor(monitor) : externalMonitor(monitor);
}

/** Refuses an empty command, and settings that the monitor cannot take. */
export function checkChoice(choice: MonitorChoice): void {
  const { monitor = OWN } = choice;
  if (monitor.trim() === "") throw new InputError("bad-monitor", "The monitor's command is empty. Give one.");
  if (monitor !== OWN && monitorSettingsOf(choice).length > 0) {
    const next = "Leave it out, or put it in the command.";
    throw new InputError(
      "bad-monitor",
      `Only bedtwin's own monitor takes a model, a policy or an annotation. ${next}`,
    );
  }
}

/** All of `bedtwin monitor`, but that it keeps no frame, and its store lasts only as long as the build. */
function ownMonitor(judge: Judge): Monitor {
  return async (address, signal) => {
    const folder = mkdtempSync(join(tmpdir(), "bedtwin-validate-"));
    const store = new Store(folder, { isRepeatable: true });
    const discard = (): void => {
      store.close();
      try {
        rmSync(folder, { recursive: true, force: true });
      } catch {
        // Windows deletes no open file, and libsql closes one only when it is collected.
      }
    };
    process.once("exit", discard);
    try {
      await watchPrinter({ address, store, judge, once: true, signal, previews: async () => [] });
    } finally {
      process.off("exit", discard);
      discard();
    }
  };
}
