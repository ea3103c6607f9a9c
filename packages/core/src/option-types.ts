import Type, { type TObject, type TObjectOptions, type TProperties, type TSchema } from 'typebox';
import type { PluginChoice, PluginKind } from './products.js';

/** An object that refuses unknown keys. Declare an option that has a default as required: it gets filled in. */
export function Options<Properties extends TProperties>(
  properties: Properties,
  annotations: TObjectOptions = {},
): TObject<Properties> {
  return Type.Object(properties, { additionalProperties: false, ...annotations });
}

/** A file, folder or glob. It reaches the plugin absolute and known to exist; its contents key the cache. */
export function Path(description: string) {
  return Type.String({ format: 'path', minLength: 1, description });
}

/** The name of a source of the same experiment, to be fetched through `tokens.sources`. */
export function SourceName(description: string) {
  return Type.String({ format: 'source', description });
}

/** The name of a normaliser of the same experiment, whose model is fetched through `tokens.normalisers`. */
export function NormaliserName(description: string) {
  return Type.String({ format: 'normaliser', description });
}

/** The name of an embedding of the same experiment, to be fetched through `tokens.embeddings`. */
export function EmbeddingName(description: string) {
  return Type.String({ format: 'embedding', description });
}

/** A plugin inside another's options, to be created through `tokens.plugins`. */
export function NestedPlugin(
  kind: PluginKind,
  annotations: { description?: string; default?: PluginChoice } = {},
) {
  return Type.Unsafe<PluginChoice>({ type: 'object', plugin: kind, ...annotations });
}

/** One value or a list of them. `listOf` reads either. */
export function OneOrMany<Item extends TSchema>(item: Item, annotations: { description?: string } = {}) {
  return Type.Union([item, Type.Array(item, { minItems: 1 })], annotations);
}

export function listOf<Item>(value: Item | Item[] | undefined): Item[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}
