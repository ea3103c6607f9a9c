import { expect, test } from 'vitest';
import { readPubTator } from './pubtator.js';
import { useTables } from './tables.fixtures.js';

const { save } = useTables();

test.each([
  ['D003920,D003924', 'D003920|D003924'],
  ['672; 675', '672|675'],
  ['D003920,-', 'D003920'],
  ['UMLS:C0011849', 'C0011849'],
  ['UMLS:C0011849,UMLS:C0011860', 'C0011849|C0011860'],
  ['MESH:D001943+D010051', 'MESH:D001943+D010051'],
])('the ids %s are read as %s', async (cell, concept) => {
  const mentions = [];
  for await (const document of readPubTator(
    save(`1|t|Diabetes\n1|a|.\n1\t0\t8\tDiabetes\tDisease\t${cell}\n`),
  ))
    mentions.push(...document.mentions);
  expect(mentions).toEqual([{ start: 0, end: 8, concept }]);
});
