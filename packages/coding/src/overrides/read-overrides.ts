import { bareCode, InputError, type Candidate, type Services } from '@medvec/sdk';
import { countOf, matchPaths, unguarded } from '@medvec/sdk/unstable';
import { currentId } from '../data/catalogue.js';
import { codedColumns } from '../data/coded-table.js';
import type { NormaliserEntry } from '../data/entry.js';
import { refuseRounded } from '../data/phrase-table.js';
import type { FittedModel } from '../fitted-model.js';
import { overrideKey, type Overrides } from './overrides.js';

type Model = Pick<FittedModel, 'names' | 'gazetteer'>;
type Row = Record<'phrase' | 'concept' | 'name' | 'status' | 'also' | 'negated' | 'uncoded', string>;

interface Decision {
  candidates: Candidate[];
  /** The row is as `normalise` wrote it, so a corrected row of the same phrase outranks it. */
  isUntouched: boolean;
  place: string;
}

const option = ['overrides'];
const notAnEvent = /^not an event$/i;

/**
 * Reads tables of phrases and concepts, or outputs of `normalise` that someone has reviewed.
 * @param options `orElse` is the column of phrases in a table that has no `phrase`.
 */
export async function readOverrides(
  options: NonNullable<NormaliserEntry['overrides']> & { orElse?: string },
  model: Model,
  { tables, log }: Pick<Services, 'tables' | 'log'>,
): Promise<Overrides> {
  const paths = matchPaths(options.path);
  if (paths.length === 0)
    throw new InputError(`No file matches ${options.path}.`, { option: [...option, 'path'] });
  const decisions = new Map<string, Decision>();
  let undecided = 0;
  for (const path of paths) {
    const expect = [options.phrase ?? 'phrase', options.concept ?? 'concept'];
    const table = await tables.open(path, { columns: options.columns, expect });
    const coded = codedColumns(table);
    const phrase = table.find(expect[0]).length > 0 ? expect[0] : (options.orElse ?? expect[0]);
    const placeOf = (name?: string) => (name ? table.columns.indexOf(table.find(name)[0]) : -1);
    const places = {
      phrase: table.columns.indexOf(table.column(phrase, option)),
      concept: table.columns.indexOf(table.column(options.concept ?? coded?.concept ?? 'concept', option)),
      name: placeOf(coded?.name ?? 'name'),
      status: placeOf(coded?.status ?? 'status'),
      also: placeOf(coded?.also),
      negated: placeOf(coded?.negated),
      uncoded: placeOf(coded?.uncoded ?? 'uncoded'),
    };
    for await (const { cells, line } of table.rows()) {
      const fields = Object.entries(places).map(([field, at]) => [field, unguarded(cells[at] ?? '').trim()]);
      const row = Object.fromEntries(fields) as Row;
      if (!row.phrase) continue;
      if (isUndecided(row, places.uncoded >= 0, coded !== undefined)) {
        undecided++;
        continue;
      }
      const fault = (reason: string) => table.fault(line, reason, option);
      const candidates = idsOf(row, model).map((id) => {
        refuseRounded(id, fault);
        return candidateOf(id, row.name, model) ?? raise(fault(`The terminology has no concept ${id}.`));
      });
      const isUntouched = coded !== undefined && row.name !== '' && row.name === candidates.at(0)?.name;
      const key = overrideKey(row.phrase);
      const earlier = decisions.get(key);
      if (!earlier || (earlier.isUntouched && !isUntouched))
        decisions.set(key, { candidates, isUntouched, place: `${path}:${line}` });
      else if (
        earlier.isUntouched === isUntouched &&
        conceptsOf(earlier.candidates) !== conceptsOf(candidates)
      )
        throw fault(
          `This phrase has another concept at ${earlier.place}. Keep one row, or write A|B if it means both.`,
        );
    }
  }
  if (undecided > 0) log.info(`${countOf(undecided, 'row')} of the overrides had no decision.`);
  return new Map(Array.from(decisions, ([key, { candidates }]) => [key, candidates]));
}

/** In an output, `concept` is empty wherever nobody has looked yet, and that must not be read as "not an event". */
function isUndecided(
  { concept, status, negated, uncoded }: Row,
  listsUncoded: boolean,
  isOutput: boolean,
): boolean {
  if (concept) return false;
  // A model that gives no candidate always says what it left out, so a row that does not is an earlier decision.
  if (/^none$/i.test(status)) return !listsUncoded || Boolean(uncoded || negated);
  return /^review$/i.test(status) || (isOutput && !status);
}

function idsOf({ concept, also }: Row, { names }: Model): string[] {
  if (!concept || notAnEvent.test(concept)) return [];
  const own = names?.has(concept) ? [concept] : concept.split('|');
  // As written, each is "id (name) probability", and a name may hold a semicolon.
  const others = also.replace(/ \(.*?\) [01][.,]\d+(?=;|$)/g, '').split(/[;|]/);
  return [...new Set([...own, ...others].map((id) => id.trim()))].filter(Boolean);
}

/** Without a terminology there is no list of all concepts, so a decision may bring a new one. */
function candidateOf(id: string, name: string, { names, gazetteer }: Model): Candidate | undefined {
  const { catalogue, wordings } = gazetteer ?? {};
  const isListed = (own: string) => Boolean(wordings?.has(own));
  const concept = (catalogue && !isListed(id) && currentId(id, catalogue.otherIds, isListed)) || id;
  if (catalogue && !isListed(concept)) return undefined;
  const term = catalogue?.meddra
    ?.get(concept)
    ?.terms.slice(1)
    .find((own) => bareCode(own.concept) === bareCode(id));
  const shown = names?.get(concept) ?? wordings?.get(concept)?.names[0];
  const isNameFree = name !== '' && !shown && ![...(names?.values() ?? [])].includes(name);
  return { concept, name: shown ?? (isNameFree ? name : concept), probability: 1, ...(term && { term }) };
}

function conceptsOf(candidates: Candidate[]): string {
  return JSON.stringify(candidates.map(({ concept }) => concept).sort());
}

function raise(error: Error): never {
  throw error;
}
