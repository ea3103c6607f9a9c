import { isReviewTable } from '@medvec/code-lists';
import { countOf, InputError } from '@medvec/core';
import { Command, InvalidArgumentError } from 'commander';
import { expandQuery, listTotals, saveExpansion } from '../code-lists.js';
import { loadNormaliser } from '../normalise.js';
import { describeTotals, formatCodeList } from '../terminal/code-list.js';
import { adviseOnSystem, collect, fileWithSystem, loadVectors } from '../terminal/concepts.js';
import { systemOption, withVectorOptions, type VectorFlags } from '../terminal/concepts.js';
import { forceOption, type Terminal } from '../terminal/terminal.js';

interface Flags extends VectorFlags {
  seeds?: string[];
  phrase?: string;
  normaliser?: string;
  avoid?: string[];
  hierarchy?: string;
  concepts?: string;
  records?: string;
  source?: string;
  k?: number;
  minSimilarity?: number;
  system?: string[];
  out?: string;
  force?: boolean;
  undotted?: boolean;
  atlas?: string;
  title?: string;
  uri?: string[];
  json?: boolean;
}

export function expandCommand(terminal: Terminal): Command {
  const command = new Command('expand')
    .description(
      'Drafts a code list: some seeds with their descendants, and the diagnoses, procedures, drugs and labs ' +
        'nearest to them. Mark the table that it writes with accept or reject, and give it back with --seeds.',
    )
    .argument('<vectors>', 'a file of vectors')
    .argument(
      '[seeds...]',
      'keys, codes, quoted prefixes ("250*"), ranges (410-414), wildcards (250.x0), or quoted words of names',
    )
    .option(
      '--seeds <file>',
      'a table with the column `concept`, or a reviewed list; may be repeated',
      collect,
    )
    .option('--phrase <text>', "a seed in someone's own words")
    .option('--normaliser <dir>', 'the saved model that reads the phrase')
    .option('--avoid <seed>', 'concepts to leave out and steer away from; may be repeated', collect)
    .option(
      '--hierarchy <[system=]file>',
      "children and their parents, an OBO file, or OMOP's CONCEPT_ANCESTOR",
    )
    .option('--concepts <file>', "OMOP's CONCEPT, for the ids in --hierarchy")
    .option('--records <file>', "an experiment: count each code's patients among all of its own")
    .option('--source <name>', "that experiment's source (default: the only one)")
    .option(
      '-k <n>',
      'how many of each code system to propose (default: 10, and none for a .sql or .json file)',
      countArgument,
    )
    .option('--min-similarity <cosine>', 'leave out the concepts that are less near', cosineArgument)
    .addOption(systemOption())
    .option('--out <file>', 'write a .csv table, a .sql condition, or a FHIR ValueSet as .json')
    .addOption(forceOption())
    .option('--undotted', 'write ICD codes without their dots')
    .option('--atlas <file>', "OMOP's CONCEPT: the .json file is then a concept set for ATLAS")
    .option('--title <text>', "the ValueSet's title")
    .option('--uri <system=uri>', 'the URI of a code system in the ValueSet; may be repeated', collect)
    .option('--json', 'print JSON');
  return withVectorOptions(command)
    .addHelpText(
      'after',
      '\nExamples:\n  medvec expand vectors.txt 250.x0 250.x2 --avoid 250.x1 --avoid 250.x3 --out diabetes.csv\n' +
        '  medvec expand vectors.txt --seeds diabetes.csv --records experiment.yaml --undotted --out diabetes.sql',
    )
    .action(async (path: string, seeds: string[], flags: Flags) => {
      const { controls } = terminal;
      const { out, force, undotted, atlas, title, uri = [], concepts: omop } = flags;
      if (out === undefined && (undotted || atlas))
        throw new InputError(`--${undotted ? 'undotted' : 'atlas'} shapes a file. Name it with --out.`);
      if (omop && !flags.hierarchy)
        throw new InputError(
          '--concepts goes with --hierarchy. For a concept set, give the table with --atlas.',
        );
      if (flags.source !== undefined && flags.records === undefined)
        throw new InputError('--source names a source of the experiment that --records gives.');
      const isFinal = out !== undefined && !isReviewTable(out);
      const space = await loadVectors(path, flags, terminal);
      const query = {
        ...flags,
        k: flags.k ?? (isFinal ? 0 : undefined),
        seeds,
        seedFiles: flags.seeds,
        normaliser: flags.normaliser ? await loadNormaliser(flags.normaliser, controls) : undefined,
        labels: flags.labels?.map(fileWithSystem),
        hierarchy: flags.hierarchy ? [{ ...fileWithSystem(flags.hierarchy), concepts: omop }] : [],
      };
      const concepts = await expandQuery(space, query, controls).catch(adviseOnSystem);
      if (out !== undefined) {
        const uris = Object.fromEntries(uri.map(splitUri));
        const lacking = await saveExpansion(out, concepts, {
          ...controls,
          force,
          undotted,
          atlas,
          title,
          uris,
        });
        terminal.say(`Wrote ${countOf(concepts.length - lacking.length, 'concept')} to ${out}.`);
        const proposals = concepts.filter(({ seed }) => !seed).length;
        if (isFinal && proposals > 0)
          terminal.say(`As -k asks, it holds ${countOf(proposals, 'proposal')} that nobody has reviewed.`);
      }
      terminal.print(flags.json ? JSON.stringify(concepts, null, 2) : formatCodeList(concepts));
      const totals = listTotals(concepts);
      if (totals) {
        const text = describeTotals(totals);
        return flags.json ? terminal.say(text) : terminal.print(`\n${text}`);
      }
      const isBroad = concepts.filter(({ seed }) => seed).length > seeds.length && !flags.seeds;
      if (isBroad && !flags.labels && !space.counts?.includes(0))
        terminal.say(
          'Codes too rare to have a vector are not listed, though SQL selects those under a category, prefix or range. ' +
            'To list them, give the code book with --labels.',
        );
    });
}

function countArgument(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number, 0 or more.');
}

function cosineArgument(text: string): number {
  if (text.trim() && Math.abs(Number(text)) <= 1) return Number(text);
  throw new InvalidArgumentError('It must be a number from -1 to 1.');
}

function splitUri(text: string): [system: string, uri: string] {
  const [, system, uri] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!uri) throw new InputError(`Write --uri as SYSTEM=URI, not as "${text}".`);
  return [system, uri];
}
