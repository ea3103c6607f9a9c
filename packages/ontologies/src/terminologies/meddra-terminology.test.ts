import { expect, test } from 'vitest';
import { useFiles } from '../reading.fixtures.js';
import { readTerminology } from './read-terminology.js';

const { services, said, save } = useFiles();

// Made-up terms and codes, in the layout of a release.
const files = {
  'llt.asc': [
    '19000011$"Sick" feeling$19000001$$$$$$$Y$$',
    '19000001$Queasiness$19000001$$$$$$$Y$$',
    '19000012$Qualm NOS$19000001$$$$$$$N$$',
    '19000002$Ménière spell$19000002$$$$$$$Y$$',
  ],
  'pt.asc': ['19000001$Queasiness$$19900001$$$$$$$$', '19000002$Ménière spell$$19900002$$$$$$$$'],
  'mdhier.asc': [
    '19000001$19100001$19200001$19900001$Queasiness$H$G$Gut troubles$Gut$$19900001$Y$',
    '19000002$19100001$19200001$19900001$Ménière spell$H$G$Gut troubles$Gut$$19900002$N$',
    '19000002$19100002$19200002$19900002$Ménière spell$H$G$Ear troubles$Ear$$19900002$Y$',
  ],
};

let releases = 0;
function read(options = {}, changes = {}) {
  releases++;
  const [path] = Object.entries({ ...files, ...changes }).flatMap(([name, lines]) =>
    lines ? save(Buffer.from(lines.join('\r\n'), 'latin1'), `${releases}/${name}`) : [],
  );
  return readTerminology({ path, ...options }, services);
}

test('a current lowest-level term is a name of its preferred term, which has its primary organ class', async () => {
  const { terms, otherIds, organClasses } = await read();
  expect(terms).toEqual([
    { concept: 'MedDRA:19000001', name: 'Queasiness', id: 'MedDRA:19000001' },
    { concept: 'MedDRA:19000001', name: '"Sick" feeling', id: 'MedDRA:19000011' },
    { concept: 'MedDRA:19000002', name: 'Ménière spell', id: 'MedDRA:19000002' },
  ]);
  expect(organClasses.get('MedDRA:19000002')).toEqual({ concept: 'MedDRA:19900002', name: 'Ear troubles' });
  for (const id of ['19000001', '19000011', 'MedDRA:19000012'])
    expect(otherIds.get(id)).toBe('MedDRA:19000001');
  expect(said).toEqual(['llt.asc: left out 1 non-current term.']);
});

test('a branch follows every path, and a domain the primary one', async () => {
  const concepts = async (options) => [...(await read(options)).organClasses.keys()];
  expect(await concepts({ branch: 'MedDRA:19900001' })).toEqual(['MedDRA:19000001', 'MedDRA:19000002']);
  expect(await concepts({ domain: 'Gut' })).toEqual(['MedDRA:19000001']);
  await expect(read({ branch: '19999999' })).rejects.toThrow('has no concept "19999999"');
});

test.each(Object.keys(files))(
  '%s is named if it is cut in a row, cut between rows, or empty',
  async (name) => {
    const lines = files[name];
    await expect(read({}, { [name]: lines.with(-1, lines.at(-1).slice(0, 26)) })).rejects.toThrow(
      `${name}:${lines.length}: `,
    );
    await expect(read({}, { [name]: lines.slice(0, -1) })).rejects.toThrow(`${name} lacks`);
    await expect(read({}, { [name]: [] })).rejects.toThrow(`${name} lacks`);
  },
);

test.each(['pt.asc', 'mdhier.asc'])('%s is named if it is missing', async (name) => {
  await expect(read({}, { [name]: undefined })).rejects.toThrow(`needs ${name}`);
});
