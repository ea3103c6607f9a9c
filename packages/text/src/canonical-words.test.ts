import { canonicalWords } from './canonical-words.js';
import { expect, test } from 'vitest';

test.each([
  ['er positive', 'ER+', 'er +', 'ER (+)', 'ER+ve', 'ER +ve', 'ＥＲ＋'],
  ['er negative', 'ER-', 'er-', 'ER−', 'ER(-)', 'ER -ve', 'ER-negative'],
  ['er positive pr negative her2 negative tumour', 'ER+/PR-/HER2- tumour', 'ER+PR- HER2- tumour'],
  ['cd4 under 200', 'CD4 <200', 'CD4<200', 'CD4 less than 200', 'CD4 below 200'],
  ['cd4 over 200', 'CD4 > 200', 'CD4 greater than 200'],
  ['bmi at least 30', 'BMI ≥30', 'BMI >= 30'],
  ['diabetes type 2', 'Diabetes type II', 'diabetes, type two', 'diabetes type2', 'diabetes type Ⅱ'],
  ['type 1 diabetes', 'Type I diabetes'],
  ['stage 3b', 'stage IIIb'],
  ['factor 10 deficiency', 'Factor X deficiency'],
  ['mucopolysaccharidosis 4', 'Mucopolysaccharidosis IV'],
  ['gamma heavy chain', 'γ heavy chain', 'Γ-heavy chain'],
  ['tnf alpha', 'TNFα'],
  ['sjogren', 'Sjögren', 'Sjo\u0308gren', 'Sjøgren'],
  ['2 plus oedema', '2+ œdema'],
  // These only look like signs, numerals and letters.
  ['pain fever', 'pain + fever', 'pain+fever', 'pain - fever', 'pain- fever', 'pain -> fever'],
  ['pre and post op', 'pre- and post-op'],
  ['covid 19', 'COVID-19'],
  ['headache', 'headache-', '<headache>'],
  ['i had iv fluids via a line', 'I had IV fluids via a line'],
  ['fragile x', 'Fragile X'],
  ['πόνος', 'Πόνος'],
  ['दर्द', 'दर्द'],
])('%s', (expected, ...texts) => {
  for (const text of texts) expect(canonicalWords(text).join(' '), text).toBe(expected);
});
