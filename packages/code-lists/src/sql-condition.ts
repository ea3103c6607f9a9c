import { anyCharacter, categoryLength, knownSystems, longestCode, systemOf } from '@medvec/codes';
import type { CodePattern, Shape } from '@medvec/codes';
import { InputError } from '@medvec/core';
import { finalSelection, type ListRow } from './list-origin.js';
import { valueSetDescription } from './value-set.js';
import { writtenCode } from './written-code.js';

interface SqlOptions {
  undotted?: boolean;
}

/** Oracle's limit. */
const longestList = 1000;
/** SQLite takes a chain of ORs as a tree, which may be 1,000 deep. */
const longestChain = 300;

/**
 * A condition for `WHERE`, on a column `code`, and also on `system` where the list has several. It names the list's
 * codes, and then the patterns that bring those too rare to list. IN and LIKE mean the same under every collation.
 */
export function toSql(concepts: readonly ListRow[], options: SqlOptions = {}): string {
  const selection = finalSelection(concepts);
  if (selection.codes.length === 0)
    throw new InputError('A SQL list needs at least one seed or accepted concept.');
  const included = selection.included.filter(({ key, shapes }) => key === undefined || shapes[0].open);
  const systems = [...new Set([...selection.codes.map(systemOf), ...included.map(({ system }) => system)])];

  const terms = systems.flatMap((system) => {
    const own = (patterns: readonly CodePattern[]) => patterns.filter((pattern) => pattern.system === system);
    const wanted = widest(own(included).flatMap(({ shapes }) => shapes));
    const unwanted = own(selection.excluded).filter(({ shapes }) =>
      shapes.some((shape) => wanted.some((other) => overlap(shape, other))),
    );
    const isOneCode = ({ key, shapes }: CodePattern) => key !== undefined && !shapes[0].open;
    const tests = (keys: readonly string[], shapes: Shape[]) => testsFor(system, keys, shapes, options);
    const listed = selection.codes.filter((key) => systemOf(key) === system);
    const exceptions = tests(
      unwanted.filter(isOneCode).map(({ key }) => key!),
      widest(unwanted.flatMap((pattern) => (isOneCode(pattern) ? [] : pattern.shapes))),
    );
    const alternatives =
      exceptions.length === 0
        ? tests(listed, wanted)
        : [...tests(listed, []), `${anyOf(tests([], wanted))} AND NOT ${bracketed(exceptions)}`];
    return systems.length > 1 ? `system = ${literal(system)} AND ${anyOf(alternatives)}` : alternatives;
  });
  return `-- ${valueSetDescription}\n${bracketed(terms)}\n`;
}

const indented = (text: string) => text.replaceAll('\n', '\n  ');

function inParts(items: string[], size: number): string[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, part) =>
    items.slice(part * size, (part + 1) * size),
  );
}

function anyOf(tests: string[]): string {
  return tests.length === 1 ? tests[0] : bracketed(tests);
}

function bracketed(tests: string[]): string {
  if (tests.length > longestChain) return bracketed(inParts(tests, longestChain).map(bracketed));
  return `(\n  ${indented(tests.join('\nOR '))}\n)`;
}

/** Without those that another covers. */
function widest(shapes: Shape[]): Shape[] {
  const distinct = [...new Map(shapes.map((shape) => [`${shape.start} ${shape.open}`, shape])).values()];
  const open = new Map(distinct.flatMap((shape) => (shape.open ? [[shape.start, shape]] : [])));
  const wild = [...open.values()].filter(({ start }) => start.includes(anyCharacter));
  return distinct.filter((shape) => {
    const starts = Array.from({ length: shape.start.length + 1 }, (_, length) =>
      shape.start.slice(0, length),
    );
    const others = [...starts.flatMap((start) => open.get(start) ?? []), ...wild];
    return !others.some((other) => other !== shape && covers(other, shape));
  });
}

function covers({ start }: Shape, other: Shape): boolean {
  return (
    start.length <= other.start.length &&
    start.split('').every((mark, at) => mark === anyCharacter || mark === other.start[at])
  );
}

function overlap(a: Shape, b: Shape): boolean {
  if (a.start.length > b.start.length) return overlap(b, a);
  for (let at = 0; at < a.start.length; at++)
    if (a.start[at] !== b.start[at] && a.start[at] !== anyCharacter && b.start[at] !== anyCharacter)
      return false;
  return a.open || a.start.length === b.start.length;
}

function testsFor(system: string, keys: readonly string[], shapes: Shape[], options: SqlOptions): string[] {
  const written = shapes.flatMap((shape) => writtenShapes(system, shape, options));
  // A private system's codes keep their letter case, and a pattern fits them in any.
  const needsCase = (start: string) => !knownSystems.includes(system) && /\p{L}/u.test(start);
  const isExact = ({ start, open }: Shape) => !open && !start.includes(anyCharacter) && !needsCase(start);
  const exact = [
    ...keys.map((key) => writtenCode(key, options)),
    ...written.filter(isExact).map(({ start }) => start),
  ];
  const codes = [...new Set(exact)].map(literal);
  const lists = inParts(codes, longestList).map((part) => `code IN (\n  ${part.join(',\n  ')}\n)`);
  const likes = written
    .filter((shape) => !isExact(shape))
    .map(({ start, open }) => {
      const escaped = /[%_[]/.test(start) ? start.replace(/[%_[!]/g, '!$&') : start;
      const pattern = literal(escaped.replaceAll(anyCharacter, '_') + (open ? '%' : ''));
      return `${needsCase(start) ? 'UPPER(code)' : 'code'} LIKE ${pattern}${escaped === start ? '' : " ESCAPE '!'"}`;
    });
  return [...lists, ...likes];
}

/** As a column spells the codes. ICD-9's are held to their length, so that `428` finds no drug whose NDC starts so. */
function writtenShapes(system: string, { start, open }: Shape, { undotted }: SqlOptions): Shape[] {
  const [shortest, longest] = [categoryLength(system, start), longestCode(system)];
  const isOpen = open && start.length !== longest;
  if (shortest === undefined || start === '') return [{ start, open: start === '' || isOpen }];
  const padded = start.padEnd(shortest, anyCharacter);
  if (undotted && system.startsWith('ICD9')) {
    const lengths = Array.from(
      { length: isOpen ? longest - padded.length + 1 : 1 },
      (_, more) => padded.length + more,
    );
    return lengths.map((length) => ({ start: padded.padEnd(length, anyCharacter), open: false }));
  }
  if (undotted) return [{ start, open: isOpen }];
  const dotted = { start: `${padded.slice(0, shortest)}.${padded.slice(shortest)}`, open: isOpen };
  return padded.length > shortest ? [dotted] : [{ start: padded, open: false }, dotted];
}

/** In MySQL, Spark and BigQuery a backslash escapes the quote after it, so no one spelling of it is safe. */
function literal(text: string): string {
  if (/[\\\p{Cc}]/u.test(text)) {
    throw new InputError(
      `${JSON.stringify(text)} holds a backslash or a control character, which databases read differently. ` +
        'Write the list as a table, and join to that.',
    );
  }
  return `'${text.replaceAll("'", "''")}'`;
}
