import { mapValues, pluginKinds, type Plugin } from '@medvec/core';
import {
  experimentSchema,
  mapSchema,
  stageFormats,
  takesOneValue,
  type Registry,
  type Schema,
} from '@medvec/runner';

/** A JSON Schema for experiment.yaml as it is written: defaults may be left out, and settings may be swept. */
export function editorSchema(registry: Registry): Schema {
  const definitions = pluginKinds.map((kind): [string, Schema] => {
    const plugins = registry.list(kind);
    const names = plugins.map(({ name }) => name);
    return [
      kind,
      {
        type: 'object',
        required: ['use'],
        // Other plugins may be installed, so the names are offered and not demanded.
        properties: {
          use: { description: `The ${kind} to use.`, anyOf: [{ enum: names }, { type: 'string' }] },
        },
        allOf: plugins.map((plugin) => ({
          if: { required: ['use'], properties: { use: { const: plugin.name } } },
          then: choiceSchema(plugin),
        })),
      },
    ];
  });
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'medvec experiment',
    ...asWritten(experimentSchema),
    definitions: Object.fromEntries(definitions),
  };
}

function choiceSchema({ kind, description, options = { additionalProperties: false } }: Plugin): Schema {
  const schema = asWritten(options);
  const own = mapValues(schema.properties ?? {}, (option) =>
    kind === 'trainer' && takesOneValue(option) ? sweepable(option) : option,
  );
  return {
    ...schema,
    properties: { use: { description }, ...(kind === 'evaluator' && { embeddings: {} }), ...own },
  };
}

function asWritten(schema: object): Schema {
  return mapSchema(schema as Schema, ({ plugin, format, required, ...rest }) => ({
    ...rest,
    ...(format !== undefined &&
      !['path', 'external', ...Object.keys(stageFormats)].includes(format) && { format }),
    ...(required && { required: required.filter((name) => rest.properties?.[name]?.default === undefined) }),
    ...(plugin !== undefined && { allOf: [{ $ref: `#/definitions/${plugin}` }] }),
    ...(rest.properties?.trainer && {
      properties: { ...rest.properties, seed: sweepable(rest.properties.seed) },
    }),
  }));
}

function sweepable({ description, default: fallback, ...value }: Schema): Schema {
  return { description, default: fallback, anyOf: [value, { type: 'array', items: value, minItems: 1 }] };
}
