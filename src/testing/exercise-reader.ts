import { isDeepStrictEqual } from 'node:util';
import { withReader } from '@medvec/coding';
import type { NoteSentence, Reader, ReaderFinding } from '@medvec/core';
import { sentencesOf, wordingsOf } from '@medvec/text';
import type { Exercise } from './exercises.js';
import { sampleModel, samplePhrases } from './samples.js';

/** Lower case, composed accents and code points each give some of these another length, and so move offsets. */
const texts = [
  '',
  ' ',
  'headache',
  'No headache, but nausea and insomnia.\r\n\r\nFamily history: headache',
  'İİİ ﬁ 🤢🤢 Me\u0301nie\u0300re, nausea',
  'Dor no ombro e febre; sem tosse',
  '患者有糖尿病史。 Лихорадка.',
];

/** Each sentence's last word stands for a name. */
function noteOf(text: string): NoteSentence[] {
  return Array.from(sentencesOf(text), (tokens) => {
    const last = tokens.findLastIndex(({ word }) => word.kind === 'content') + 1;
    return { written: tokens, tokens, names: last > 0 ? [{ first: last - 1, last }] : [] };
  });
}

export function exerciseReader(reader: Reader): Exercise {
  if (typeof reader?.read !== 'function') throw new Error('"create" must return an object with "read".');
  const notes = texts.map(noteOf);
  const readAll = () => texts.map((text, at) => [reader.read(text), reader.read(text, notes[at])]);
  return {
    work: readAll,
    async inspect(answer) {
      (answer as unknown[][]).forEach((both, at) =>
        both.forEach((findings) => checkFindings(findings, texts[at])),
      );
      if (!isDeepStrictEqual(readAll(), answer))
        throw new Error('Read a second time, a text has other findings.');
      const model = withReader(sampleModel(), reader, { wordings: wordingsOf(samplePhrases().data) });
      const readings = await model.read(texts, 2);
      for (const { candidates, negated } of readings) {
        if (candidates.some(({ concept }) => negated.some((other) => other.concept === concept)))
          throw new Error('"choose" must not give one concept both as a candidate and as negated.');
      }
      return [answer, readings, await model.annotate(texts)];
    },
    isUntouched: () => isDeepStrictEqual(notes, texts.map(noteOf)),
  };
}

function checkFindings(findings: unknown, text: string): void {
  if (!Array.isArray(findings))
    throw new Error('"read" must give a list of findings, and not a promise of one.');
  let previous = 0;
  for (const { start, end, ...context } of findings as ReaderFinding[]) {
    const fault = (what: string) =>
      new Error(`In ${JSON.stringify(text)}, the finding from ${start} to ${end} ${what}.`);
    if (!(
      Number.isInteger(start) &&
      Number.isInteger(end) &&
      start >= 0 &&
      start <= end &&
      end <= text.length
    ))
      throw fault('does not lie within the text. Give offsets as `slice` takes them');
    if (start < previous) throw fault('is out of order');
    previous = start;
    for (const flag of ['negated', 'past', 'hypothetical', 'someoneElse', 'uncertain'] as const)
      if (typeof (context[flag] ?? false) !== 'boolean')
        throw fault(`has a "${flag}" that is neither true nor false`);
  }
}
