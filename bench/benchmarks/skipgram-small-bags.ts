// Bags as short as those of outpatient claims: three codes, drawn from one NHDS discharge.

import { Random } from '@medvec/core';
import type { Bench } from '../harness/index.js';
import { contest, nhdsBags, settings, writeBags } from './word2vec/contest.js';

export default async function (bench: Bench) {
  const random = new Random('threes');
  const discharges = (await nhdsBags(bench)).filter((bag) => bag.length >= 3);
  const bags = Array.from({ length: 1e6 }, () =>
    random.shuffle(discharges[random.below(discharges.length)]).slice(0, 3),
  );
  await contest(bench, 'A million bags of three codes: 5 negatives, d100, 1 epoch', {
    path: await writeBags(bench, bags),
    settings: { ...settings['5 negatives, d100'], epochs: 1 },
    tenth: true,
  });
}
