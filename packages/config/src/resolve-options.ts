import { homedir } from 'node:os';
import { resolve as absolutePath, basename, sep } from 'node:path';
import { isInputError, isRecord } from '@medvec/core';
import type { Container, Fault, OptionPath, Plugin, PluginKind } from '@medvec/core';
import { matchPaths, missingPathMessage } from '@medvec/tables';
import type { Registry } from './registry.js';
import { validate, type Mark } from './validate.js';

/** The section of the config whose stages an option of each `format` names. */
export const stageFormats = {
  source: 'sources',
  embedding: 'embeddings',
  normaliser: 'normalisers',
} as const;
export type StageSection = (typeof stageFormats)[keyof typeof stageFormats];

/** Something outside the config that an option names, and that a stage's result therefore depends on. */
export type Reference = { option: OptionPath } & (
  | { to: 'path'; pattern: string; spelling: string }
  | { to: 'stage'; section: StageSection; format: string; name: string }
  | { to: 'plugin'; plugin: Plugin; options: unknown }
);

export interface Resolution {
  faults: Fault[];
  references: Reference[];
}

export interface ResolveContext {
  registry: Registry;
  /** For plugins that look at their files to expand their options. */
  container: Container;
  /** Where relative paths start. */
  folder: string;
  typed: (option: OptionPath) => string | undefined;
}

const noOptions = { type: 'object', additionalProperties: false };

/**
 * Resolves `value` in place: fills in defaults, makes paths absolute, and does the same for each plugin
 * that it names. It goes on past a fault, so that all are reported at once.
 */
export async function resolveOptions(
  schema: object,
  value: unknown,
  context: ResolveContext,
  at: OptionPath = [],
): Promise<Resolution> {
  const { faults, marks } = validate(schema, value, (option) => context.typed([...at, ...option]));
  const resolution: Resolution = { faults: under(at, faults), references: [] };
  for (const mark of marks) {
    const found = await resolveMark({ ...mark, option: [...at, ...mark.option] }, context);
    resolution.faults.push(...(found.faults ?? []));
    resolution.references.push(...(found.references ?? []));
  }
  return resolution;
}

async function resolveMark(mark: Mark, context: ResolveContext): Promise<Partial<Resolution>> {
  const { option, schema, value } = mark;
  if (schema.plugin && isRecord(value)) return resolvePlugin(mark, value, context);
  if (typeof value !== 'string') return {};
  const [format, section] = Object.entries(stageFormats).find(([name]) => name === schema.format) ?? [];
  if (section) return { references: [{ option, to: 'stage', section, format: format!, name: value }] };
  if (schema.format !== 'path') return {};

  const path = absolutePath(context.folder, value.replace(/^~(?=[/\\])/, homedir()));
  const pattern = path.replaceAll('{fold}', '*');
  mark.replace(path);
  return matchPaths(pattern).length > 0
    ? { references: [{ option, to: 'path', pattern, spelling: value }] }
    : { faults: [{ option, message: missingPathMessage(pattern) }] };
}

async function resolvePlugin(
  { option, schema, replace }: Mark,
  { use, ...entry }: Record<string, unknown>,
  context: ResolveContext,
): Promise<Partial<Resolution>> {
  const kind = schema.plugin as PluginKind;
  const plugin = typeof use === 'string' ? context.registry.find(kind, use) : undefined;
  if (!plugin)
    return { faults: [{ option: [...option, 'use'], message: context.registry.explainMissing(kind, use) }] };

  // Keys that the enclosing schema declares, such as an evaluator's `embeddings`, are not the plugin's.
  const keysWhere = (hosts: boolean) =>
    Object.fromEntries(
      Object.entries(entry).filter(([key]) => Object.hasOwn(schema.properties ?? {}, key) === hosts),
    );
  let options: unknown = keysWhere(false);
  const resolveOwn = () => resolveOptions(plugin.options ?? noOptions, options, context, option);

  let resolution = await resolveOwn();
  if (resolution.faults.length > 0) return resolution;
  try {
    const faults = plugin.check?.(options) ?? [];
    if (faults.length > 0) return { faults: under(option, faults) };
    if (plugin.expand) {
      options = JSON.parse(JSON.stringify(await plugin.expand(options, context.container)));
      resolution = speltAsIn(resolution, await resolveOwn());
    }
  } catch (error) {
    if (!isInputError(error)) throw error;
    return { faults: under(option, [{ option: error.option ?? [], message: error.message }]) };
  }
  replace({ use, ...(options as object), ...keysWhere(true) });
  return { ...resolution, references: [{ option, to: 'plugin', plugin, options }, ...resolution.references] };
}

/** A path that a shorthand brought in goes by the one that the user wrote: itself, its folder, or else the first. */
function speltAsIn(written: Resolution, { faults, references }: Resolution): Resolution {
  const paths = written.references.filter((reference) => reference.to === 'path');
  const spellingOf = ({ pattern }: { pattern: string }) =>
    (
      paths.find((path) => path.pattern === pattern) ??
      paths.find((path) => pattern.startsWith(path.pattern + sep)) ??
      paths.at(0)
    )?.spelling ?? basename(pattern);
  return {
    faults,
    references: references.map((found) =>
      found.to === 'path' ? { ...found, spelling: spellingOf(found) } : found,
    ),
  };
}

export function startsWith(option: OptionPath, prefix: OptionPath): boolean {
  return prefix.every((step, i) => option[i] === step);
}

function under(at: OptionPath, faults: Fault[]): Fault[] {
  return faults.map(({ option, message }) => ({ option: [...at, ...option], message }));
}
