import type { Static, TSchema } from 'typebox';
import type { Fault } from './errors.js';
import type { PluginKind, Products } from './products.js';
import type { Container } from './services.js';
import type { Knowledge } from './trainer.js';

export interface Plugin<
  Kind extends PluginKind = PluginKind,
  Name extends string = string,
  Options = unknown,
> {
  kind: Kind;
  name: Name;
  description?: string;
  /** A JSON Schema. The runner fills in its defaults, makes paths absolute and resolves nested plugins. */
  options?: object;
  /** Faults that a schema cannot state. It sees only options that passed the schema. */
  check?(options: Options): Fault[];
  /** Spells out a shorthand for the resolved config. Applied to its own result, it must change nothing. */
  expand?(options: Options, container: Container): Options | Promise<Options>;
  /** The files that it will read, where its paths name folders that hold others too. `records` are patients' rows. */
  reads?(options: Options, container: Container): Promise<{ records: string[]; others: string[] }>;
  /** True if it reads something that no path option names, such as a database. It is then never cached. */
  volatile?(options: Options): boolean;
  /** What a trainer knows besides the records, which results then state. With `names`, its sources have `labels`. */
  sees?: readonly Knowledge[];
  create(options: Options, container: Container): Products[Kind];
}

/** Infers the type of a plugin's options from its schema. */
export function definePlugin<Kind extends PluginKind, Name extends string, const Schema extends TSchema>(
  plugin: Plugin<Kind, Name, Static<Schema>> & { options: Schema },
): Plugin<Kind, Name, Static<Schema>> {
  return plugin;
}
