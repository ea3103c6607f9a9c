import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { valueSetDescription } from '@medvec/code-lists';
import { readBytes, type Tables } from '@medvec/tables';
import { conceptsPath } from '@medvec/vectors';

/** What a command writes, and how to know a file that it wrote before. */
export interface OutputKind {
  /** To follow "is not". */
  name: string;
  recognises(path: string, tables: Tables): Promise<boolean>;
}

async function hasHeader(path: string, header: RegExp, tables: Tables): Promise<boolean> {
  const { columns } = await tables.open(path);
  return header.test(columns.join(','));
}

async function firstLine(path: string, tables: Tables): Promise<string> {
  for await (const line of tables.lines(path)) return line;
  return '';
}

export const patientFeatures: OutputKind = {
  name: 'patient features that medvec wrote',
  recognises: (path, tables) => hasHeader(path, /^patient(,date)?(,side)?,concepts,known(,v\d+)+$/, tables),
};

export const patientEvents: OutputKind = {
  name: 'events that medvec wrote',
  recognises: (path, tables) => hasHeader(path, /^patient,date,known_at,concept$/, tables),
};

/** A decision makes the file its reviewer's. */
async function isUnreviewedList(path: string, tables: Tables): Promise<boolean> {
  const header = /^concept,system,code,label,similarity,seed(,reason,patients,decision)?$/;
  if (!(await hasHeader(path, header, tables))) return false;
  for await (const { cells } of (await tables.open(path)).rows()) if (cells[8]) return false;
  return true;
}

export const codeList: OutputKind = {
  name: 'a code list as medvec wrote it',
  async recognises(path, tables) {
    if (/\.sql$/i.test(path)) return (await firstLine(path, tables)) === `-- ${valueSetDescription}`;
    if (!/\.json$/i.test(path)) return isUnreviewedList(path, tables);
    const text = await tables.text(path);
    return text.includes(valueSetDescription) && text.includes('"status": "draft"');
  },
};

/** The answers come last, so a column that a reviewer has added makes the file theirs. */
const answerColumns =
  /,(normalised_)*concept(_\d+)?,(normalised_)*name(_\d+)?,(normalised_)*(uncalibrated_)?probability(_\d+)?(,(normalised_)*related)?(,(normalised_)*also,(normalised_)*negated)?$/;

export const normalisedPhrases: OutputKind = {
  name: 'phrases as medvec normalised them',
  async recognises(path, tables) {
    if (/\.[ct]sv(\.gz)?$/i.test(path)) return hasHeader(path, answerColumns, tables);
    const line = await firstLine(path, tables);
    return line.startsWith('{"phrase":') && line.includes('"candidates":[');
  },
};

export const annotations: OutputKind = {
  name: 'mentions as medvec found them',
  async recognises(path, tables) {
    if (/\.[ct]sv(\.gz)?$/i.test(path))
      return hasHeader(path, /hypothetical,(mention_)*someone_else$/, tables);
    return (await firstLine(path, tables)).startsWith('{"mentions":[');
  },
};

/** Word2vec's and the Projector's vectors bear no mark, so they are known by the table that medvec puts beside them. */
export const exportedVectors: OutputKind = {
  name: 'vectors that medvec exported',
  async recognises(path, tables) {
    const folder = dirname(path);
    if (basename(folder) === 'embeddings' && existsSync(join(folder, '..', '.medvec'))) return false;
    if (/\.parquet$/i.test(path)) return hasHeader(path, /^concept,label,count(,v\d+)+$/, tables);
    if (/^(vectors|metadata)\.tsv$/.test(basename(path)))
      return (await firstLine(join(folder, 'metadata.tsv'), tables)) === 'label\tconcept\tsystem\tcount';
    const isTable = path.endsWith('.concepts.tsv');
    const header = await firstLine(isTable ? path : conceptsPath(path), tables);
    if (!/^concept\tlabel\tcount(\tpatients)?$/.test(header)) return false;
    if (isTable) return true;
    for await (const bytes of readBytes(path)) return /^\d+ \d+\n/.test(bytes.toString('latin1', 0, 40));
    return false;
  },
};

/** A draft is there to be edited, so none counts as medvec's own. */
export const draftedExperiment: OutputKind = {
  name: "medvec's to replace",
  recognises: () => Promise.resolve(false),
};
