// The models that were taught from a store's page, and which of them judges its new builds.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { InputError, sortNaturally } from "@bedtwin/scene";

const MODEL_FILE = /^taught-\d+\.onnx$/;

export class TaughtModels {
  readonly folder: string;
  /** It holds a model's name, so that the store can be moved. */
  readonly #choice: string;

  constructor(store: string) {
    this.folder = resolve(store, "models");
    this.#choice = join(this.folder, "in-use.txt");
  }

  /** Oldest first. */
  names(): string[] {
    const files = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return sortNaturally(files.filter((file) => MODEL_FILE.test(file))).map((file) => parse(file).name);
  }

  nextName(): string {
    return `taught-${Number(this.names().at(-1)?.split("-")[1] ?? 0) + 1}`;
  }

  fileOf(name: string): string {
    return join(this.folder, `${name}.onnx`);
  }

  /** Undefined unless someone has switched to one. */
  inUse(): string | undefined {
    return existsSync(this.#choice) ? readFileSync(this.#choice, "utf8").trim() : undefined;
  }

  /** The file of the one in use. A model that has gone is refused, since another would judge differently. */
  fileInUse(): string | undefined {
    const name = this.inUse();
    if (name === undefined || this.names().includes(name)) return name && this.fileOf(name);
    const next = "Switch to another under Teach in the page, or give --model";
    throw new InputError(
      "model-not-found",
      `${this.#choice} names a model that the store does not have. ${next}.`,
    );
  }

  /** Without a name, it goes back to the shipped model. */
  async switchTo(name: string | undefined): Promise<void> {
    if (name === undefined) return rmSync(this.#choice, { force: true });
    if (!this.names().includes(name)) throw new InputError("model-not-found", "The store has no such model.");
    const { default: writeFileAtomic } = await import("write-file-atomic");
    await writeFileAtomic(this.#choice, `${name}\n`);
  }
}

/** These options, with the model that their store has switched to unless they name one. */
export function withStoreModel<Options extends { model?: unknown; onNote?(note: string): void }>(
  options: Options,
  store: string,
): Options {
  const model = options.model === undefined ? new TaughtModels(store).fileInUse() : undefined;
  if (model === undefined) return options;
  options.onNote?.(
    `Judging with ${model}, to which this store was switched. --model bedtwin takes the shipped one.`,
  );
  return { ...options, model };
}
