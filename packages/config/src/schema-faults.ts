import type { ErrorObject } from 'ajv';
import { isRecord, suggest, type Fault, type OptionPath } from '@medvec/core';
import type { Schema } from './json-schema.js';

const typeNames: Record<string, string> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map of options',
  null: 'nothing',
};

const comparisons: Record<string, string> = { '>=': 'at least', '<=': 'at most', '>': 'above', '<': 'below' };

interface Details {
  type: string | string[];
  additionalProperty: string;
  missingProperty: string;
  allowedValues: unknown[];
  comparison: string;
  limit: number;
}

/** Puts one of ajv's errors, about the value at `option`, in the user's terms. */
export function describeSchemaError(error: ErrorObject, option: OptionPath): Fault {
  const details = error.params as Details;
  const schema = error.parentSchema as Schema;
  const fault = (message: string): Fault => ({ option, message });

  switch (error.keyword) {
    case 'additionalProperties': {
      const name = details.additionalProperty;
      const advice = suggest(name, Object.keys(schema.properties ?? {}));
      return { option: [...option, name], message: `There is no option named "${name}". ${advice}` };
    }
    case 'required': {
      const name = details.missingProperty;
      return fault(`"${name}" is missing. ${schema.properties?.[name]?.description ?? ''}`.trimEnd());
    }
    case 'type': {
      const types = [details.type].flat();
      const quote = types.includes('string') && typeof error.data === 'number' ? ' Put it in quotes.' : '';
      return fault(
        `Expected ${types.map((type) => typeNames[type]).join(' or ')}, but found ${show(error.data)}.${quote}`,
      );
    }
    case 'enum':
      return fault(
        `It cannot be ${show(error.data)}. ${suggest(String(error.data), details.allowedValues.map(String))}`,
      );
    case 'minimum':
    case 'maximum':
    case 'exclusiveMinimum':
    case 'exclusiveMaximum':
      return fault(
        `It must be ${comparisons[details.comparison]} ${details.limit}, but is ${show(error.data)}.`,
      );
    case 'minItems':
    case 'minLength':
    case 'minProperties':
      return fault(details.limit === 1 ? 'It must not be empty.' : `It ${error.message}.`);
    case 'pattern':
    case 'anyOf':
    case 'oneOf':
      return fault(`It cannot be ${show(error.data)}. ${schema.description ?? `It ${error.message}.`}`);
    default:
      return fault(`It ${error.message}.`);
  }
}

function show(value: unknown): string {
  if (value === null) return typeNames.null;
  if (Array.isArray(value)) return typeNames.array;
  if (isRecord(value)) return 'a map';
  return typeof value === 'number' ? String(value) : JSON.stringify(value);
}
