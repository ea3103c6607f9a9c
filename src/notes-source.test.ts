import claims from '@medvec/source-claims';
import text from '@medvec/source-text';
import { runExperiment } from 'medvec';
import { startPlugin } from 'medvec/testing';
import { expect, onTestFinished, test } from 'vitest';
import { project } from './experiments.fixtures.js';

const patients = Array.from({ length: 60 }, (_, patient) => `p${patient}`);
const table = (header, rowsOf) => [header, ...patients.flatMap(rowsOf)].join('\n');

/** Everyone has a fever and a cough in January 2019, and a rash in 2020. */
function notesAndClaims() {
  const { at } = project({
    'terms.csv': 'concept,name\nT:fever,Fever\nT:cough,Cough\nT:rash,Rash\nT:gout,Gout\nT:acne,Acne\n',
    'notes.csv': table('member,padded,seen,note', (patient) => [
      `${patient},P00${patient.slice(1)},31/01/2019 09:30,"Fever and cough.\nHer mother had gout. Return if there is acne."`,
      `${patient},P00${patient.slice(1)},01/02/2020,A rash and a cough.`,
    ]),
    'claims.csv': table('id,day,code', (patient) => [`${patient},2019-01-31,a`, `${patient},2019-01-31,b`]),
    'map.csv': 'from,to\nC:a,T:fever\n',
    'listed.csv': 'patient,side\np1,test\np2,train\np3,test\n',
  });
  const config = (notes = {}, claims = {}, rest = {}) => ({
    normalisers: { findings: { terminology: { path: at('terms.csv') } } },
    sources: {
      notes: {
        use: 'text',
        path: at('notes.csv'),
        ...{ text: 'note', patient: 'member', date: 'seen', annotate: 'findings' },
        ...notes,
      },
      claims: {
        use: 'claims',
        tables: [
          { path: at('claims.csv'), patient: 'id', date: 'day', codes: [{ system: 'C', columns: 'code' }] },
        ],
        ...claims,
      },
    },
    ...rest,
  });
  const run = (...parts) => runExperiment(config(...parts), { threads: 1 });
  return { at, config, run };
}

const together = {
  embeddings: { both: { source: ['claims', 'notes'], trainer: { use: 'skipgram', dimensions: 2 } } },
};

test('notes and claims hold out the same patients, by share or by list', async () => {
  const { at, config } = notesAndClaims();
  async function heldOut(name, holdOut) {
    const { use, ...options } = config({ holdOut, annotate: undefined }, { holdOut }).sources[name];
    const { product, close } = await startPlugin(use === 'text' ? text[0] : claims[0], options);
    onTestFinished(close);
    const found = [];
    for await (const { patient, heldOut } of product.events()) if (heldOut) found.push(patient);
    return found.sort();
  }
  const drawn = await heldOut('notes', 0.3);
  expect(drawn.length).toBeGreaterThan(5);
  expect(drawn).toEqual(await heldOut('claims', 0.3));
  const listed = { path: at('listed.csv'), where: [{ column: 'side', is: 'test' }] };
  expect(await heldOut('notes', listed)).toEqual(['p1', 'p3']);
});

test("training sees the patient's own concepts, from before `until`, in one space with claims", async () => {
  const { at, run } = notesAndClaims();
  const holdOut = { path: at('listed.csv') };
  const recode = [{ path: at('map.csv') }];
  const { sources, embeddings, data } = await run({ until: '2020-02-01', holdOut }, { recode }, together);
  expect(sources.notes).toEqual({ patients: 57, bags: 57, concepts: 2, mentions: 114, heldOut: 3 });
  expect(embeddings.both.keys.toSorted()).toEqual(['C:b', 'T:cough', 'T:fever']);
  expect(data.notes.systems[0].leftOut).toEqual({ "someone else's": 60, hypothetical: 60 });
  expect((await run({ keep: ['someoneElse'] })).sources.notes.concepts).toBe(4);
});

test('sources with no key in common are refused, with a key of each', async () => {
  await expect(notesAndClaims().run({}, {}, together)).rejects.toThrow(/C:a.*T:cough.*`recode`/s);
});

test('notes that would train on the patients who are scored are refused', async () => {
  const { at, run } = notesAndClaims();
  const evaluators = { masked: { use: 'masked-concept', source: 'claims' } };
  await expect(
    run({}, { holdOut: 0.5, recode: [{ path: at('map.csv') }] }, { ...together, evaluators }),
  ).rejects.toThrow(/Give both sources the same `holdOut`/);
});

test('a share cannot be held out of notes that spell the ids otherwise', async () => {
  const { at, run } = notesAndClaims();
  const evaluators = { masked: { use: 'masked-concept', source: 'claims' } };
  const claims = { holdOut: 0.5, recode: [{ path: at('map.csv') }] };
  await expect(run({ holdOut: 0.5, patient: 'padded' }, claims, { ...together, evaluators })).rejects.toThrow(
    /holds out "p(\d+)", and "notes" trains on "P00\1"/,
  );
});

test.each([
  [{ until: '2019-01-31' }, /No training patient has a note from before `until`/],
  [{ until: '2019-02-30' }, /not a day of the calendar/],
  [{ until: '2020-01-01', date: undefined }, /`until` needs the column of days/],
  [{ holdOut: 0.2, patient: undefined, date: undefined }, /`holdOut` needs the column of patients/],
])('%j is refused', (options, message) => expect(notesAndClaims().run(options)).rejects.toThrow(message));
