import { isRecord, mapValues } from '@medvec/core';

/** The parts of JSON Schema that medvec looks at, with its own keyword `plugin`. */
export interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: unknown[];
  format?: string;
  plugin?: string;
  required?: string[];
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  items?: Schema;
  anyOf?: Schema[];
  [keyword: string]: unknown;
}

const holdOne = ['items', 'additionalProperties', 'then', 'else'];
const holdList = ['anyOf', 'oneOf', 'allOf'];
const holdNamed = ['properties', 'patternProperties', '$defs', 'definitions'];

/** A copy of a schema in which `change` has been applied to every subschema, the innermost first. */
export function mapSchema(schema: Schema, change: (schema: Schema) => Schema): Schema {
  const descend = (child: unknown) => (isRecord(child) ? mapSchema(child, change) : child);
  return change(
    mapValues(schema, (child, keyword) => {
      if (holdOne.includes(keyword)) return descend(child);
      if (holdList.includes(keyword)) return (child as unknown[]).map(descend);
      return holdNamed.includes(keyword) ? mapValues(child as Schema, descend) : child;
    }),
  );
}
