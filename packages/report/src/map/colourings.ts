import { systemOf } from '@medvec/codes';
import { compareText, indexKeys } from '@medvec/core';
import type { Colouring } from './map-data.js';

const mostSystems = 8;

export function colourBySystem(keys: string[]): Colouring {
  const systems = keys.map((key) => systemOf(key) || 'words');
  const { classes } = colourBy('', systems);
  const kept = new Set(classes.length > mostSystems ? classes.slice(0, mostSystems - 1) : classes);
  return colourBy(
    'code system',
    systems.map((system) => (kept.has(system) ? system : 'other systems')),
  );
}

export function colourBy(name: string, classOfEach: (string | undefined)[]): Colouring {
  const sizes = new Map<string, number>();
  for (const own of classOfEach) if (own !== undefined) sizes.set(own, (sizes.get(own) ?? 0) + 1);
  const classes = [...sizes.keys()].sort((a, b) => sizes.get(b)! - sizes.get(a)! || compareText(a, b));
  const placeOf = indexKeys(classes);
  return { name, classes, classOf: classOfEach.map((own) => (own === undefined ? -1 : placeOf.get(own)!)) };
}
