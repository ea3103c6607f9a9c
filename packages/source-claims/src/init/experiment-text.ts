/** An experiment around the lines of one claims source. */
export function experimentText(source: string[], interval: string): string {
  return `# Look over what follows. Then \`medvec check\` reports on the data, and \`medvec run\` trains.
# \`medvec schema --help\` shows how to have an editor complete and check this file.
seed: 1

sources:
  claims:
    use: claims
${indent(indent(source)).join('\n')}
    interval: ${interval} # what makes one bag: 7 days, 1 month, 1 year or all
    minPatients: 11 # rarer concepts are left out

embeddings:
  default: { source: claims } # from the records alone
  informed: { source: claims, trainer: { use: informed } } # also from the codes' hierarchy and names

# To score the embeddings, name a file of groups, such as AHRQ's CCS or CCSR:
# evaluators:
#   groups: { use: group-relatedness, groups: groups.csv }
`;
}

export function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** A file's name may hold a line break, which would end the comment. */
export function comment(text: string): string {
  return `# ${text.replace(/\p{Cc}/gu, ' ')}`;
}

/** A value on one line of YAML, quoted only where it must be. */
export function flow(value: string | object): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(', ')}]`;
  if (typeof value === 'object') {
    return `{ ${Object.entries(value)
      .map(([key, own]) => `${flow(key)}: ${flow(own as string)}`)
      .join(', ')} }`;
  }
  const isPlain = /^([a-z_/]|\.+\/)[\w./-]*$/i.test(value) && !/^(true|false|null)$/i.test(value);
  return isPlain ? value : JSON.stringify(value);
}
