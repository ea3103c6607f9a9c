import { carryList } from 'medvec';
import { expect, test } from 'vitest';
import { medvec, project } from './experiments.fixtures.js';

function setUp(more = {}) {
  const files = project({
    'nine.txt': [
      '4280 I509 10000',
      '4281 I501 00000',
      '4281 J810 10000',
      '5184 J810 10000',
      '4254 I428 10000',
      '4289 NoDx 11000',
    ].join('\n'),
    'ten.txt': [
      'I509 4280 10000',
      'I501 4281 00000',
      'I5084 4280 10000',
      'J810 5184 00000',
      'I428 4254 10000',
      'I420 4254 10000',
      'I426 4255 00000',
    ].join('\n'),
    ...more,
  });
  const gems = [files.at('ten.txt'), files.at('nine.txt')];
  const carry = (query, options) => carryList({ gems, to: 'ICD10CM', ...query }, options);
  return { ...files, gems, carry };
}

const brief = (rows) => rows.map(({ key, link, seed }) => `${key.split(':')[1]} ${link} ${seed}`);

test('a code that only one direction gives is for review, and so is a category that has one', async () => {
  const rows = await setUp().carry({ seeds: ['428'] });
  expect(brief(rows)).toEqual([
    'I50 category false',
    'I50.1 both true',
    'I50.84 backward false',
    'I50.9 both true',
    'J81 category false',
    'J81.0 forward false',
  ]);
  expect(rows.at(-1).reason).toBe('forward only: from 428.1; back to 518.4');
});

test('a list is carried back, and a category with a code outside the list is not drafted', async () => {
  const { carry } = setUp();
  expect(brief(await carry({ seeds: ['I42'], avoid: ['I42.6'], to: 'icd-9-cm' }))).toEqual([
    '425.4 both true',
  ]);
  expect(brief(await carry({ seeds: ['425.4'] }))).toEqual(['I42.0 backward false', 'I42.8 both true']);
});

test('procedures are carried', async () => {
  const { carry, at } = setUp({
    'a.txt': '4701 0DTJ4ZZ 00000\n4709 0DTJ0ZZ 10000\n',
    'b.txt': '0DTJ4ZZ 4701 10000\n0DTJ0ZZ 4709 10000\n',
  });
  const rows = await carry({ seeds: ['47.01'], gems: [at('a.txt'), at('b.txt')], to: 'ICD10PCS' });
  expect(brief(rows)).toEqual(['0DTJ4ZZ both true']);
});

test('SQL has no code that awaits review, and the reviewed file is enough to finish it', async () => {
  const { carry, at, read, write, folder: cwd } = setUp();
  await carry({ seeds: ['428'] }, { out: at('list.sql') });
  expect(read('list.sql')).toContain('I50.9');
  expect(read('list.sql')).not.toMatch(/I50\.84|J81|'I50\.?%/);

  await carry({ seeds: ['428'] }, { out: at('list.csv') });
  write({
    'list.csv': read('list.csv')
      .replace(/^ICD10CM:I50,.*/m, '$&accept')
      .replace(/^ICD10CM:I50\.1,.*/m, '$&reject'),
  });
  await expect(carry({ seeds: ['428'] }, { out: at('list.csv') })).rejects.toThrow('was changed');
  const reviewed = await carry({ seeds: ['428'], seedFiles: [at('list.csv')] });
  expect(brief(reviewed)).toEqual([
    'I50 review true',
    'I50.8 category true',
    'I50.84 backward true',
    'I50.9 both true',
    'J81 category false',
    'J81.0 forward false',
  ]);

  const words = ['carry', '--seeds', 'list.csv', '--to', 'ICD10CM', '--gem', 'nine.txt', '--gem', 'ten.txt'];
  expect(await medvec([...words, '--out', 'list.sql'], { cwd })).toMatchObject({ status: 0 });
  expect(read('list.sql')).toMatch(/'I50\.%'[^]*AND NOT[^]*'I50\.1/);
  expect(read('list.sql')).not.toContain('J81');
});

test('a code with no counterpart, or of another system, is named', async () => {
  const { carry, at } = setUp({ 'seeds.csv': 'concept\nICD9CM:428.0\nICD9CM:428.9\nRxNorm:4603\n' });
  const events = [];
  await carry({ seedFiles: [at('seeds.csv')] }, { onProgress: (event) => events.push(event) });
  expect(JSON.stringify(events)).toMatch(/counterpart for 428\.9.*RxNorm:4603/);
});

test('GEMs that cannot check each other are refused', async () => {
  const { carry, at, gems, read, write } = setUp({ 'other.csv': 'a,b\n1,2\n' });
  write({ 'again.txt': read('nine.txt') });
  for (const [query, fault] of [
    [{ gems: gems.slice(1) }, 'Give the GEM from ICD10CM to ICD9CM too'],
    [{ gems: [gems[1], at('again.txt')] }, 'both lead from ICD9CM'],
    [{ gems: [at('other.csv')] }, 'is not a GEM as'],
    [{ to: 'ICD10PCS' }, 'is not a GEM between ICD9Proc and ICD10PCS'],
    [{ to: 'NDC' }, 'and not to "NDC"'],
  ])
    await expect(carry({ seeds: ['428'], ...query })).rejects.toThrow(fault);
});
