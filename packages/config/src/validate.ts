import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import type { Fault, OptionPath } from '@medvec/core';
import { mapSchema, type Schema } from './json-schema.js';
import { describeSchemaError } from './schema-faults.js';

/** A value whose schema has a `format` or a `plugin` keyword, and the means to replace it. */
export interface Mark {
  option: OptionPath;
  schema: Schema;
  value: unknown;
  replace: (value: unknown) => void;
}

type Holder = Record<string | number, unknown>;
type Sightings = { pointer: string; schema: Schema }[];

const ajv = new Ajv({
  allErrors: true,
  useDefaults: true,
  verbose: true,
  strict: false,
  strictNumbers: true,
  passContext: true,
  ownProperties: true,
  addUsedSchema: false,
  // Each schema checks one small config, so compiling it, and the meta-schema, is nearly all of the cost.
  validateSchema: false,
  code: { optimize: false },
});
ajv.removeKeyword('format').addKeyword({
  keyword: ['format', 'plugin'],
  errors: false,
  validate(
    this: Sightings | undefined,
    _: unknown,
    __: unknown,
    schema?: Schema,
    data?: { instancePath: string },
  ) {
    // ajv also runs this, with no list, while it checks a schema against the meta-schema.
    if (Array.isArray(this)) this.push({ pointer: data!.instancePath, schema: schema! });
    return true;
  },
});

const compiled = new WeakMap<object, ValidateFunction>();

/** Throws if the schema is not valid JSON Schema. */
export function assertSchema(schema: object): void {
  void ajv.validateSchema(plainSchema(schema), true);
  compileSchema(schema);
}

function compileSchema(schema: object): ValidateFunction {
  if (!compiled.has(schema)) compiled.set(schema, ajv.compile(plainSchema(schema)));
  return compiled.get(schema)!;
}

/** Authors name several drafts; what option schemas use means the same in all of them. */
function plainSchema(schema: object): Schema {
  return mapSchema(schema as Schema, (subschema) => branchByType({ ...subschema, $schema: undefined }));
}

/**
 * Checks `value` and fills in its defaults. Where text was wanted and YAML read a number, `typed` gives
 * back what the user wrote.
 */
export function validate(
  schema: object,
  value: unknown,
  typed: (option: OptionPath) => string | undefined,
): { faults: Fault[]; marks: Mark[] } {
  const check = compileSchema(schema);
  const sightings: Sightings = [];
  check.call(sightings, value);
  const errors = (check.errors ?? []).filter(isCause);

  let restored = false;
  for (const error of errors.filter(wantedText)) {
    const { option, replace } = follow(value, error.instancePath);
    const text = typed(option);
    if (text === undefined) continue;
    replace(text);
    restored = true;
  }
  if (restored) return validate(schema, value, typed);

  const faulty = new Set(errors.map((error) => error.instancePath));
  const mistyped = new Set(
    errors.filter((error) => error.keyword === 'type').map((error) => error.instancePath),
  );
  return {
    faults: errors
      .filter((error) => error.keyword === 'type' || !mistyped.has(error.instancePath))
      .map((error) => describeSchemaError(error, follow(value, error.instancePath).option)),
    marks: sightings
      .filter(({ pointer }) => !faulty.has(pointer))
      .map(({ pointer, schema }) => ({ schema, ...follow(value, pointer) })),
  };
}

/** ajv fills no defaults inside `anyOf` and blames every branch, so choose the branch by the value's type. */
function branchByType(schema: Schema): Schema {
  const { anyOf, ...rest } = schema;
  const types = anyOf?.map((branch) => branch.type);
  if (
    !anyOf ||
    rest.allOf ||
    new Set(types).size < anyOf.length ||
    types!.some((type) => typeof type !== 'string')
  ) {
    return schema;
  }
  return {
    ...rest,
    type: types as string[],
    allOf: anyOf.map((then) => ({ if: { type: then.type }, then })),
  };
}

function isCause(error: ErrorObject): boolean {
  return error.keyword !== 'if' && !/\/(anyOf|oneOf)\/\d+\//.test(error.schemaPath);
}

function wantedText({ keyword, params, data }: ErrorObject): boolean {
  const types = [params.type as string | string[]].flat();
  return (
    keyword === 'type' && types.includes('string') && (typeof data === 'number' || typeof data === 'boolean')
  );
}

function follow(root: unknown, pointer: string): Omit<Mark, 'schema'> {
  const option: (string | number)[] = [];
  let holder: Holder = {};
  let value = root;
  for (const escaped of pointer.split('/').slice(1)) {
    const step = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    holder = value as Holder;
    option.push(Array.isArray(holder) ? Number(step) : step);
    value = holder[step];
  }
  return { option, value, replace: (replacement) => void (holder[option.at(-1)!] = replacement) };
}
