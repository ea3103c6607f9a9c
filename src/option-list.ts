import type { Schema } from '@medvec/runner';

export interface OptionLine {
  /** Such as `tables[].codes[].system`. */
  name: string;
  type: string;
  /** The default, or `required`, or nothing. */
  fallback: string;
  description: string;
}

const typeNames: Record<string, string> = {
  string: 'text',
  integer: 'whole number',
  boolean: 'true or false',
  object: 'map',
};

/** A schema's options, each followed by those inside it. */
export function listOptions(schema: Schema, prefix = ''): OptionLine[] {
  return Object.entries(schema.properties ?? {}).flatMap(([key, option]) => {
    const name = prefix + key;
    const isRequired = schema.required?.includes(key) ?? false;
    const fallback =
      option.default === undefined ? (isRequired ? 'required' : '') : JSON.stringify(option.default);
    const description =
      option.description ?? option.anyOf?.[0].description ?? option.items?.description ?? '';
    return [{ name, type: typeOf(option), fallback, description }, ...inside(option, name)];
  });
}

function inside(option: Schema, name: string): OptionLine[] {
  if (option.items) return inside(option.items, `${name}[]`);
  const branch = option.anyOf?.find((branch) => branch.properties ?? branch.items?.properties);
  return branch ? inside(branch, name) : listOptions(option, `${name}.`);
}

function typeOf({ anyOf, enum: values, plugin, format, items, type }: Schema): string {
  if (anyOf) return anyOf.map(typeOf).join(', or ');
  if (values) return values.join(' | ');
  if (items) return `list of ${typeOf(items)}`;
  return (
    plugin ??
    format ??
    [type ?? 'anything']
      .flat()
      .map((name) => typeNames[name] ?? name)
      .join(', or ')
  );
}
