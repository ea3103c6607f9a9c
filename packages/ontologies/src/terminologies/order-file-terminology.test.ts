import { expect, test } from 'vitest';
import { useFiles } from '../reading.fixtures.js';
import { readTerminology } from './read-terminology.js';

const { services, save } = useFiles();
const line = ([code, billable, name], at) =>
  `${String(at + 1).padStart(5, '0')} ${code.padEnd(7)} ${billable} ${'Short'.padEnd(60)} ${name}\r\n`;
const read = (lines, options) => readTerminology({ path: save(lines.join('')), ...options }, services);
const extract = [
  ['E11', 0, 'Type 2 diabetes'],
  ['E119', 1, 'Type 2 diabetes, plain'],
  ['I10', 1, 'Hypertension'],
].map(line);

test('codes and categories are named by their long descriptions', async () => {
  const { terms, otherIds } = await read(extract, { branch: 'ICD10CM:E11' });
  expect(terms).toEqual([
    { concept: 'ICD10CM:E11', name: 'Type 2 diabetes' },
    { concept: 'ICD10CM:E11.9', name: 'Type 2 diabetes, plain' },
  ]);
  expect([otherIds.get('E119'), otherIds.get('E11.9')]).toEqual(['ICD10CM:E11.9', 'ICD10CM:E11.9']);
});

test('a file that is cut short, or has lost lines, is an error', async () => {
  const book = [
    ...Array.from({ length: 1200 }, (_, at) => [`A0${1000 + at}`, 1, 'Name']),
    ['Z9989', 1, 'Last'],
  ].map(line);
  expect((await read(book)).terms).toHaveLength(1201);
  await expect(read(book.slice(0, -1))).rejects.toThrow('.txt lacks the codes after A02.199');
  await expect(read(book.toSpliced(7, 1))).rejects.toThrow('.txt lacks the line numbered 8');
  await expect(read(extract.slice(0, 1))).rejects.toThrow('.txt lacks the codes below E11');
  await expect(read([...extract, '00004 I11     0 Hypert'])).rejects.toThrow('.txt:4: ');
});
