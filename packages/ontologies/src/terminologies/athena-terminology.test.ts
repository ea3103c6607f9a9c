import { expect, test } from 'vitest';
import { useFiles } from '../reading.fixtures.js';
import { readTerminology } from './read-terminology.js';

const { services, save } = useFiles();
const tabbed = (...rows) => rows.map((row) => `${row.replaceAll(',', '\t')}\n`).join('');
const codes = ['E11', 'E11.6', 'E11.65', 'I10', 'I11', 'J45'];

function release(folder, relationships) {
  save(tabbed('ancestor_concept_id,descendant_concept_id', '90,90'), `${folder}/CONCEPT_ANCESTOR.csv`);
  if (relationships)
    save(
      tabbed('concept_id_1,concept_id_2,relationship_id,invalid_reason', ...relationships),
      `${folder}/CONCEPT_RELATIONSHIP.csv`,
    );
  const concepts = codes.map((code, at) => `${at + 1},Name,Condition,ICD10CM,${code}`);
  const path = save(
    tabbed('concept_id,concept_name,domain_id,vocabulary_id,concept_code', ...concepts),
    `${folder}/CONCEPT.csv`,
  );
  return async (branch) =>
    (await readTerminology({ path, branch }, services)).terms.map(({ concept }) => concept.slice(8));
}

test('a branch that CONCEPT_ANCESTOR lacks follows the valid links of CONCEPT_RELATIONSHIP', async () => {
  const below = release('whole', ['1,2,Subsumes,', '3,2,Is a,', '4,1,Is a,D', '5,1,Maps to,', '6,90,Is a,']);
  expect(await below('ICD10CM:E11')).toEqual(['E11', 'E11.6', 'E11.65']);
  expect(await below(['ICD10CM:E11.6', 'ICD10CM:J45'])).toEqual(['E11.6', 'E11.65', 'J45']);
  await expect(below('ICD10CM:I11')).rejects.toThrow('Nothing lies below "ICD10CM:I11"');
});

test('without that file, it is an error that names it', async () => {
  await expect(release('partial')('ICD10CM:E11')).rejects.toThrow('CONCEPT_RELATIONSHIP');
});
