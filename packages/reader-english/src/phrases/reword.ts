import type { Rules } from '../rules.js';
import { namedLacks, vitalSigns } from '../tables/rewordings.js';

const score = /\(?\b(\d{1,2}) ?(?:\/|out of) ?10\b(?![/.]\d)\)?/gi;
const unticked =
  /^\s*(?:\[\s*\]|\(\s*[-−]\s*\)|☐)\s*([^[(☐]*)$|^([^[(☐]*?)\s*(?:\[\s*\]|\(\s*[-−]\s*\)|☐)\s*$/;
const shortForm = /(?<![\w/])([a-z]) ?[/&+] ?([a-z])(?![\w/])/gi;
const sequel =
  /\b(?:(?:which )?(?:leading|led|progressing|progressed) to|result(?:ing|ed) in|followed by|(?:and )?then)\b/gi;

const link = String.raw`(?:\s*[:=]|\s+(?:of|was|is|at|went|(?:(?:up|down|rose|fell|dropped) )?to|around|about|reading))*\s*`;
const value = String.raw`(\d{1,4}(?:\.\d+)?)(?: ?(?:/|over) ?(\d{2,3}))?`;
const unit = String.raw`(?: ?(?:°|degrees)? ?(?:[cf]|bpm|mm ?hg|mg/dl|mmol(?:/l)?)\b| ?(?:°|degrees))?`;
/** A word after the number may make it a count or a time: "fever 40 hours". */
const end = String.raw`(?=\s*(?:$|[,;)]|\.(?!\d)|(?:and|with|but)\b))`;
const readings = vitalSigns.map(({ names, ranges }) => ({
  pattern: new RegExp(String.raw`\b(?:${names})${link}${value}${unit}${end}`, 'gi'),
  ranges,
}));

const cannot = String.raw`(?:no|not(?: able to)?|never|unable to|can ?not|could not|(?:can|could)n?['’]?t)`;
const lacks = namedLacks.map(([pattern, name]) => ({
  pattern: new RegExp(`\\b${cannot} (?:${pattern})\\b`, 'gi'),
  name,
}));
const mayLack = new RegExp(`\\b${cannot} `, 'i');
const mayChange = new RegExp(`[\\d/&+[(☐]|${sequel.source}|${mayLack.source}`, 'i');

/** The phrase with what no model could match put into words: measurements, scores, short forms and lacks. */
export function reword({ language }: Rules, phrase: string): string {
  if (!mayChange.test(phrase)) return phrase;
  let text = phrase
    .replace(shortForm, (all, a: string, b: string) => {
      const long = language.abbreviations?.[`${a} ${b}`.toLowerCase()];
      return long?.includes(' ') ? long : all;
    })
    .replace(sequel, 'and');
  if (/[[(☐]/.test(text)) text = text.replace(unticked, '$1$2: no');
  if (/\d/.test(text)) {
    text = text.replace(score, (_, points: string) => (Number(points) === 0 ? ': none' : ''));
    for (const { pattern, ranges } of readings)
      text = text.replace(pattern, (all, number: string, diastolic?: string) => {
        const wording = ranges.find(([below]) => Number(number) < below)?.[1];
        return wording && (!wording.endsWith('normal') || !diastolic || /^[678]\d$/.test(diastolic))
          ? wording
          : all;
      });
  }
  if (mayLack.test(text)) for (const { pattern, name } of lacks) text = text.replace(pattern, name);
  return text;
}
