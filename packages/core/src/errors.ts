/** The way to a value in the config, such as `['tables', 0, 'patient']`. */
export type OptionPath = readonly (string | number)[];

/** Something wrong with one option. A plugin gives the path from its own options; the runner places it. */
export interface Fault {
  option: OptionPath;
  message: string;
}

/** A fault in the user's config or data: shown without a stack trace, with exit status 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
  /** The option that is at fault, or that would settle the matter. */
  readonly option: OptionPath | undefined;

  constructor(message: string, details: { option?: OptionPath; cause?: unknown } = {}) {
    super(message, { cause: details.cause });
    this.option = details.option;
  }
}

/** Goes by name, because a plugin may bring its own copy of the class, or none. */
export function isInputError(error: unknown): error is InputError {
  return (error as Partial<Error> | null | undefined)?.name === 'InputError';
}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | null | undefined)?.message ?? String(error);
}

/** The system's code for a failed call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null | undefined)?.code;
}
