import Type, { type Static } from 'typebox';
import { messageOf, Options, type Fault, type OptionPath } from '@medvec/core';
import { canonicalSystem, unclearSystem } from './system-names.js';
import { isMissing } from './systems.js';

const Name = Type.String({ pattern: '^[^:]+$' });
const Text = (description: string) => Type.Optional(Type.String({ minLength: 1, description }));
const Names = (description: string) => Type.Optional(Type.Record(Type.String(), Name, { description }));

/** The option `system`: a name, or a way to tell each code's system. */
export function SystemRule(description: string) {
  const ways = Options({
    column: Text('The column that tells which system a code is in.'),
    values: Names('The system for each value of `column`. Left out, the values are names of systems.'),
    prefixes: Names(
      'The system for each beginning of a code, which is cut off. The longest that fits is taken.',
    ),
    patterns: Type.Optional(
      Type.Array(
        Options({
          match: Type.String({
            minLength: 1,
            description: 'A regular expression. Its first group, if it has one, is the code.',
          }),
          system: Type.String({ pattern: '^[^:]+$', description: 'The system of the codes that fit.' }),
        }),
        { description: 'For codes with more to cut off than a prefix. The first that fits is taken.' },
      ),
    ),
    before: Text('For codes that begin with their system, as ICD9CM:250.00 does: the text that follows it.'),
  });
  return Type.Union([Name, ways], { description });
}

export type SystemRule = Static<ReturnType<typeof SystemRule>>;

/** The faults that the schema cannot state. */
export function checkSystemRule(rule: SystemRule): Fault[] {
  const fault = (message: string | false | undefined, ...option: OptionPath) =>
    message ? [{ option, message }] : [];
  if (typeof rule === 'string') return fault(unclearSystem(rule));
  const ways = [rule.column, rule.prefixes, rule.patterns, rule.before].filter((way) => way !== undefined);
  return [
    ...fault(ways.length !== 1 && 'Give one of `column`, `prefixes`, `patterns` and `before`.'),
    ...fault(rule.values && !rule.column && '`values` needs `column`.', 'values'),
    ...(rule.patterns ?? []).flatMap(({ match, system }, index) => [
      ...fault(patternFault(match), 'patterns', index, 'match'),
      ...fault(unclearSystem(system), 'patterns', index, 'system'),
    ]),
    ...(['values', 'prefixes'] as const).flatMap((way) =>
      Object.entries(rule[way] ?? {}).flatMap(([value, name]) => fault(unclearSystem(name), way, value)),
    ),
  ];
}

/** Why a text is no regular expression. */
export function patternFault(match: string): string | undefined {
  try {
    new RegExp(match);
  } catch (error) {
    return `${messageOf(error)}.`;
  }
}

/** The system of a code, and the code without any prefix. `told` is the value of `system.column`. */
export function placeCode(rule: SystemRule, told: string, code: string): { system?: string; code: string } {
  if (typeof rule === 'string') return { system: canonicalSystem(rule), code };
  if (rule.before) {
    const end = code.indexOf(rule.before);
    if (end <= 0 || code.slice(0, end).includes(':')) return { code };
    return { system: canonicalSystem(code.slice(0, end)), code: code.slice(end + rule.before.length) };
  }
  if (rule.patterns) {
    for (const { match, system } of rule.patterns) {
      const found = new RegExp(match).exec(code);
      if (found) return { system: canonicalSystem(system), code: (found[1] ?? code).trim() };
    }
    return { code };
  }
  if (rule.prefixes) {
    const [prefix] = Object.keys(rule.prefixes)
      .filter((prefix) => code.startsWith(prefix))
      .sort((a, b) => b.length - a.length);
    if (prefix === undefined) return { code };
    return { system: canonicalSystem(rule.prefixes[prefix]), code: code.slice(prefix.length) };
  }
  // pandas writes version 9 as 9.0 once the column has an empty cell.
  const values = rule.values;
  const listed = values && [told, told.replace(/\.0$/, '')].find((value) => Object.hasOwn(values, value));
  const name = values
    ? listed !== undefined && values[listed]
    : !isMissing(told) && !told.includes(':') && told;
  return { system: name ? canonicalSystem(name) : undefined, code };
}
