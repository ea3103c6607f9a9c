/** An experiment around the lines of one claims source. */
export function experimentText(source: string[], interval: string, hasSplits = false): string {
  const holdOut = hasSplits
    ? "# holdOut: 0.2 # in place of the data set's own splits, of which only train is trained on"
    : 'holdOut: 0.2 # this share of patients is kept from training, to score on. 0 trains on all';
  return `# Look over what follows. Then \`medvec check\` reports on the data, and \`medvec run\` trains.
# \`medvec schema --help\` shows how to have an editor complete and check this file.
seed: 1

sources:
  claims:
    use: claims
${indent(indent(source)).join('\n')}
    interval: ${interval} # what makes one bag: 7 days, 1 month, 1 year or all
    minPatients: 11 # rarer concepts are left out
    ${holdOut}

embeddings:
  default: { source: claims } # from the records alone
  informed: { source: claims, trainer: { use: informed } } # also from the codes' hierarchy and names

evaluators:
  # Hides a concept of a held-out patient, and looks for it from their others.
  masked: { use: masked-concept, source: claims, required: false }
  # Trains again with made-up concepts in random bags, which should be near to nothing. It cannot run on Spark.
  decoys: { use: decoys, embeddings: [default] }
  # Whether the vectors predict an outcome better than the codes do. The table has patient, outcome and date:
  # outcome: { use: prediction, source: claims, outcomes: { path: outcomes.csv } }
  # Whether neighbours share a group, such as AHRQ's CCS or CCSR:
  # groups: { use: group-relatedness, groups: groups.csv }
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
