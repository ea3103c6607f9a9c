import { expect, test } from 'vitest';
import { useFiles } from '../reading.fixtures.js';
import { readTerminology } from './read-terminology.js';

const { services, save } = useFiles();
const read = (lines, options) =>
  readTerminology({ path: save(['format-version: 1.4', ...lines].join('\n')), ...options }, services);
const namesOf = async (...given) => (await read(...given)).terms.map(({ name }) => name);
const term = (id, ...tags) => ['[Term]', `id: ${id}`, ...tags];

test('a synonym whose type is discarded, by its id or its description, is no name', async () => {
  const synonyms = [
    '"Ague" EXACT obsolete_synonym []',
    '"Heat" RELATED X:9 []',
    '"Hot" EXACT layperson []',
    '"Febris" EXACT DEPRECATED []',
  ];
  const lines = [
    'synonymtypedef: X:9 "discarded synonym"',
    ...term('X:1', 'name: Fever', ...synonyms.map((one) => `synonym: ${one}`)),
  ];
  expect(await namesOf(lines)).toEqual(['Fever', 'Hot']);
});

test.each([
  ['"Large "hot" joint" EXACT []', 'Large "hot" joint'],
  ['""Hot" joint" []', '"Hot" joint'],
  ['"Sign "A" [old] form" NARROW [PMID:1 "a note"] {source="b"} ! c', 'Sign "A" [old] form'],
  ['"Sign "A" [old] form" []', 'Sign "A" [old] form'],
  ['"Joint" [PMID:1 "a note"]', 'Joint'],
])('the synonym %s is read whole', async (synonym, name) => {
  expect(await namesOf(term('X:1', `synonym: ${synonym}`))).toEqual([name]);
});

test('a synonym with no telling where it ends is an error with the line', async () => {
  await expect(read(term('X:1', 'synonym: "Large "hot joint EXACT []'))).rejects.toThrow(
    ':4: A synonym must',
  );
});

test('a comment or a qualifier needs no space before it', async () => {
  const lines = [
    ...term('X:1!root', 'name: Sign!a comment'),
    ...term('X:2', 'name: Fever{source="a!b"}', 'is_a: X:1{source="b"}!Sign'),
    ...term('X:3', String.raw`name: N-{2-oxo}amide\!`, 'is_a: X:1!Sign'),
    ...term('X:4', 'name: Ague', 'is_a: X:1', 'is_obsolete: true!since 1900'),
  ];
  expect(await namesOf(lines, { branch: 'X:1' })).toEqual(['Sign', 'Fever', 'N-{2-oxo}amide!']);
});

test('a replacement that is itself replaced leads to the current term, and a ring to none', async () => {
  const old = (id, by) => term(id, 'is_obsolete: true', `replaced_by: ${by}`);
  const lines = [
    ...term('X:1', 'name: Fever', 'alt_id: X:10'),
    ...old('X:3', 'X:2'),
    ...old('X:2', 'X:10'),
    ...old('X:4', 'X:5'),
    ...old('X:5', 'X:4'),
  ];
  expect(Object.fromEntries((await read(lines)).otherIds)).toEqual({
    'X:10': 'X:1',
    'X:2': 'X:1',
    'X:3': 'X:1',
  });
});
