/** A failure that the user can act on. Its message is one line: what is wrong, where, and what to do next. */
export class BedtwinError extends Error {
  override name = "BedtwinError";
  /** A stable, kebab-case name for programs to match on. */
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The user's file, flag or value cannot be used. The command line exits with 2 for these, and 1 for the rest. */
export class InputError extends BedtwinError {
  override name = "InputError";
}
