import type { Word } from '@medvec/core';
import { stemmer } from 'stemmer';

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** They may come and go between the words of a name: "cancer of the lung" is "lung cancer". */
const functionWords = wordSet('the of in on his her their my its');

export const greekNames =
  `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma
  sigma tau upsilon phi chi psi omega`.split(/\s+/);

const numerals = new Map(
  ['i ii iii iv v vi vii viii ix', 'one two three four five six seven eight nine'].flatMap((row) =>
    row.split(' ').map((numeral, index) => [numeral, String(index + 1)] as const),
  ),
);

/** Each row's words stand for each other in the names of disorders. Most are an organ and its adjective. */
const relatedForms = new Map(
  `kidney renal, liver hepatic, lung pulmonary, heart cardiac, stomach gastric, skin cutaneous, eye ocular,
  breast mammary, muscle muscular, abdomen abdominal, spine spinal, cervix cervical, uterus uterine,
  larynx laryngeal, pharynx pharyngeal, pancreas pancreatic, testis testicular, ventricle ventricular,
  nose nasal, tooth teeth dental, foot feet, tumor neoplasm, disease disorder, hereditary inherited,
  deficiency deficient deficit, abnormality anomaly`
    .split(',')
    .flatMap((row) => {
      const words = row.trim().split(' ');
      return words.map((word) => [word, words[0]] as const);
    }),
);

export const mostRemembered = 200_000;
const remembered = new Map<string, Word>();

export function wordOf(text: string): Word {
  let word = remembered.get(text);
  if (word) return word;
  if (remembered.size === mostRemembered) remembered.clear();
  // A slice of a string would keep the whole document that it was cut from.
  word = analyse([...text].join(''));
  remembered.set(word.text, word);
  return word;
}

function analyse(text: string): Word {
  const plain = text
    .replace(/(?<=.)[‘`´ʼ′]/g, "'")
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '');
  const lower = plain.replace(/(?<=.)['’]/g, '');
  const isWord = /^[\p{L}\p{N}<>≤≥]/u.test(text);
  const form = isWord ? formOf(plain.replace(/['’]s$|['’]/g, '')) : lower;
  const stem = stemOf(form);
  const kind = !isWord ? 'mark' : functionWords.has(lower) ? 'function' : 'content';
  return { text, lower, form, lemma: lemmaOf(form), stem, hash: hashOf(stem), kind };
}

export function formOf(word: string): string {
  const spelt = word.replace(/[α-ω]/g, (letter) => greekNames[letter.charCodeAt(0) - 0x3b1]);
  if (spelt.length <= 3) return numerals.get(spelt) ?? spelt;
  return (
    numerals.get(spelt) ??
    singularOf(spelt)
      .replace(/[ao]e(?=..)|(?<=rrh|pn)oe/g, 'e')
      .replace(/(?<=...)our$/, 'or')
      .replace(/(?<=...)is(?=ed$|ation$)/, 'iz')
  );
}

function singularOf(word: string): string {
  return word
    .replace(/(?<=..)ies$/, 'y')
    .replace(/(?<=ss|sh|x|[^a]ch)es$/, '')
    .replace(/(?<=..[^d]o|sta|ly|re)ses$/, 'sis')
    .replace(/(?<=...[^siu])s$|(?<=[^aeo][^siu])s$/, '')
    .replace(/ae$/, 'a');
}

/** A short verb is too often another word's root: "ageing" and "age", "hearing" and "hear". */
function lemmaOf(form: string): string {
  return form.replace(/(?<=.{5})(ing|ed|e)$/, '');
}

function stemOf(form: string): string {
  return stemmer(relatedForms.get(form) ?? form).replace(/(?<=.{4})(ian|ia|al|ar|ic|ou|um|[aiu])$/, '');
}

/** FNV-1a, mixed so that sums of hashes seldom agree, in the 30 bits that make a fast key. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 2;
}
