import type { Registry, Schema } from '@medvec/config';
import { formatCount, isRecord, type Fault, type OptionPath } from '@medvec/core';

const largestSweep = 1_000;

interface Axis {
  /** From the embedding's entry to the list. */
  option: ['seed'] | ['trainer', string];
  values: unknown[];
}

export interface Sweeps {
  faults: Fault[];
  /** Where the user wrote an option of the expanded config. */
  origin: (option: OptionPath) => OptionPath;
}

/**
 * Replaces, in place, each embedding that has lists of settings by one for every combination, named like
 * `svd_dimensions-100_shift-1`. An evaluator that named the sweep gets them all.
 */
export function expandSweeps(config: Record<string, unknown>, registry: Registry): Sweeps {
  const faults: Fault[] = [];
  const origins = new Map<string, { name: string; axes: Axis[]; picks: number[] }>();
  const members = new Map<unknown, string[]>();
  const { embeddings, evaluators } = config;
  if (!isRecord(embeddings)) return { faults, origin: (option) => option };

  const expanded = Object.entries(embeddings).flatMap(([name, entry]): [string, unknown][] => {
    const axes = axesOf(entry, registry);
    if (axes.length === 0) return [[name, entry]];
    const fault = (message: string) => faults.push({ option: ['embeddings', name], message });
    if (axes.reduce((size, axis) => size * axis.values.length, 1) > largestSweep) {
      fault(`A sweep may have at most ${formatCount(largestSweep)} combinations.`);
      return [];
    }
    const variants = combinations(axes).map((picks): [string, unknown] => {
      const variant = nameOf(name, axes, picks);
      if (origins.has(variant) || Object.hasOwn(embeddings, variant))
        fault(`It gives the name "${variant}" twice.`);
      origins.set(variant, { name, axes, picks });
      return [variant, entryOf(entry as Record<string, unknown>, axes, picks)];
    });
    members.set(
      name,
      variants.map(([variant]) => variant),
    );
    return variants;
  });
  config.embeddings = Object.fromEntries(expanded);

  for (const entry of isRecord(evaluators) ? Object.values(evaluators) : []) {
    if (isRecord(entry) && Array.isArray(entry.embeddings)) {
      entry.embeddings = entry.embeddings.flatMap((name: unknown) => members.get(name) ?? [name]);
    }
  }

  const origin = (option: OptionPath): OptionPath => {
    const [section, variant, ...rest] = option;
    const sweep = section === 'embeddings' ? origins.get(variant as string) : undefined;
    if (!sweep) return option;
    const axis = sweep.axes.findIndex((axis) => axis.option.join() === rest.join());
    return [section, sweep.name, ...rest, ...(axis < 0 ? [] : [sweep.picks[axis]])];
  };
  return { faults, origin };
}

/** A list is an axis unless the trainer takes a list there. */
function axesOf(entry: unknown, registry: Registry): Axis[] {
  if (!isRecord(entry)) return [];
  const trainer = isRecord(entry.trainer) ? entry.trainer : {};
  const schema: Schema = { ...registry.find('trainer', String(trainer.use))?.options };
  const lists = Object.keys(trainer)
    .filter((setting) => setting !== 'use' && takesOneValue(schema.properties?.[setting]))
    .map((setting) => ({ option: ['trainer', setting], values: trainer[setting] }));
  return [...lists, { option: ['seed'], values: entry.seed }].filter(
    (axis): axis is Axis => Array.isArray(axis.values) && axis.values.length > 0,
  );
}

export function takesOneValue(schema: Schema | undefined): boolean {
  if (!schema) return false;
  if (schema.anyOf) return schema.anyOf.every(takesOneValue);
  return Boolean(schema.enum ?? (schema.type && ![schema.type].flat().includes('array')));
}

function combinations(axes: Axis[]): number[][] {
  return axes.reduce<number[][]>(
    (earlier, axis) => earlier.flatMap((picks) => axis.values.map((_, pick) => [...picks, pick])),
    [[]],
  );
}

function nameOf(name: string, axes: Axis[], picks: number[]): string {
  const parts = axes.map(({ option, values }, axis) => {
    const text = JSON.stringify(values[picks[axis]]).replaceAll('"', '');
    return `${option.at(-1)}-${/^[\w.+-]+$/.test(text) ? text : picks[axis] + 1}`;
  });
  return [name, ...parts].join('_');
}

function entryOf(entry: Record<string, unknown>, axes: Axis[], picks: number[]): unknown {
  const variant = structuredClone(entry);
  axes.forEach(({ option, values }, axis) => {
    const holder = (option[0] === 'trainer' ? variant.trainer : variant) as Record<string, unknown>;
    holder[option.at(-1)!] = structuredClone(values[picks[axis]]);
  });
  return variant;
}
