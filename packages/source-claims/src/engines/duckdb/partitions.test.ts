import { expect, test } from 'vitest';
import { claimsOf } from '../../claims.fixtures.js';

// A narrow table's records take the place of its rows on disk. A wide one's are too many, and go after them.
test.each([1, 12])(
  'no cell is lost or moved among many batches and partitions, with %i columns of codes',
  async (fields) => {
    const [patients, rows] = [1009, Math.ceil(2_400_000 / (2 + fields))];
    const columns = Array.from({ length: fields }, (_, field) => `dx${field}`);
    const lines = Array.from({ length: rows }, (_, row) => {
      const patient = row % patients;
      const day = 1 + (Math.floor(row / patients) % 28);
      return `p${patient},2010-02-${day},${columns.map((_, field) => `c${patient % 50}d${day}f${field}`)}`;
    });
    const table = { path: 'e.csv', patient: 'id', date: 'day', codes: [{ system: 'X', columns }] };
    const { source } = await claimsOf(
      { 'e.csv': `id,day,${columns}\n${lines.join('\n')}` },
      { tables: [table], interval: '1 day' },
    );

    const first = Date.UTC(2010, 1, 0) / 86_400_000;
    let [events, wrong] = [0, 0];
    for await (const { keys, patients, offsets, concepts, days } of source.eventBatches()) {
      patients.forEach((patient, place) => {
        for (let at = offsets[place]; at < offsets[place + 1]; at++, events++)
          wrong += Number(!keys[concepts[at]].startsWith(`X:c${patient.slice(1) % 50}d${days[at] - first}f`));
      });
    }
    expect({ events, wrong }).toEqual({ events: patients * 28 * fields, wrong: 0 });
    expect((await source.report()).systems).toMatchObject([{ codes: rows * fields }]);
  },
);
