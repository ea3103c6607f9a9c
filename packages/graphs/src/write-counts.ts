import { mkdir, readdir, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf, compareText, Gate, InputError, type Graph } from '@medvec/core';
import { writeAtomically, writeDelimited } from '@medvec/tables';
import { countsFiles, type CountsManifest } from './counts-manifest.js';

export interface Release extends Pick<
  CountsManifest,
  'interval' | 'recoding' | 'minPatients' | 'patients' | 'bins'
> {
  /** `perPatient` may lack the pairs that the gate would withhold. `patients` are each concept's distinct patients. */
  counts: { perBin: Graph; perPatient: Graph; patients: Float64Array };
  labels?: ReadonlyMap<string, string>;
  /** Concepts that the source had left out already. */
  rareConcepts?: number;
  /** Patients whom the source keeps from training, and so from the counts. */
  heldOut?: number;
}

/** Refuses a place that is taken. Two releases of the same records can be subtracted, so none is replaced. */
export async function checkCountsFolder(folder: string): Promise<void> {
  const taken = await readdir(folder).then(
    (entries) => entries.length > 0,
    (error) => codeOf(error) !== 'ENOENT',
  );
  if (taken)
    throw new InputError(`${folder} exists and is not an empty folder. Name a new one, or remove it.`);
}

/** Writes a counts folder with small cells suppressed. It appears only once it is whole. */
export async function writeCounts(
  folder: string,
  release: Release,
  signal?: AbortSignal,
): Promise<CountsManifest> {
  const { counts, labels, minPatients, rareConcepts = 0, heldOut } = release;
  const { patients, perBin, perPatient } = counts;
  const { keys, counts: mentions } = perBin.vocabulary;
  const gate = new Gate(minPatients);
  const released = [...keys.keys()]
    .filter((id) => gate.passes(patients[id]))
    .sort((a, b) => compareText(keys[a], keys[b]));
  const rank = new Int32Array(keys.length).fill(-1);
  released.forEach((id, place) => (rank[id] = place));

  let pairs = 0;
  let pairsLeftOut = 0;
  function* pairRows() {
    const { rowStarts, columns } = perBin;
    // By column, for one row at a time.
    const [both, bins] = [new Float64Array(keys.length), new Float64Array(keys.length)];
    for (const a of released) {
      signal?.throwIfAborted();
      const [start, end] = perPatient.rowStarts.subarray(a, a + 2);
      for (let at = start; at < end; at++) both[perPatient.columns[at]] = perPatient.counts[at];
      const releasedWith = (b: number) => gate.releasedCount(both[b], patients[a], patients[b]);
      const safe: number[] = [];
      for (let at = rowStarts[a]; at < rowStarts[a + 1]; at++) {
        const b = columns[at];
        if (rank[b] <= rank[a]) continue;
        bins[b] = perBin.counts[at];
        if (both[b] > 0 && releasedWith(b) > 0) safe.push(rank[b]);
        else pairsLeftOut++;
      }
      pairs += safe.length;
      for (const place of Int32Array.from(safe).sort()) {
        const b = released[place];
        yield [keys[a], keys[b], releasedWith(b), Math.floor((bins[b] * releasedWith(b)) / both[b])];
      }
      for (let at = start; at < end; at++) both[perPatient.columns[at]] = 0;
    }
  }
  const manifest = (): CountsManifest => ({
    formatVersion: 1,
    note:
      (minPatients > 1 ? 'Small cells suppressed.' : 'Nothing suppressed.') +
      (heldOut ? ' The patients who are held out are not counted.' : ''),
    interval: release.interval,
    ...(Object.keys(release.recoding ?? {}).length > 0 && { recoding: release.recoding }),
    minPatients,
    patients: release.patients && gate.round(release.patients),
    bins: release.bins && gate.round(release.bins),
    ...(heldOut ? { heldOut: gate.total(heldOut) } : {}),
    concepts: released.length,
    pairs,
    leftOut: {
      concepts: gate.count(rareConcepts + keys.length - released.length),
      pairs: gate.count(pairsLeftOut),
    },
  });

  await checkCountsFolder(folder);
  await mkdir(dirname(folder), { recursive: true });
  await writeAtomically(folder, async (draft) => {
    await mkdir(draft);
    await writeDelimited(join(draft, countsFiles.pairs), ['a', 'b', 'patients', 'bins'], pairRows());
    if (pairs === 0) {
      throw new InputError(
        `No pair of concepts passes the rule of ${minPatients} patients, so nothing was written.`,
      );
    }
    await writeDelimited(
      join(draft, countsFiles.concepts),
      ['concept', 'patients', 'bins', 'label'],
      released.map((id) => [keys[id], patients[id], mentions[id], labels?.get(keys[id]) ?? '']),
    );
    await writeFile(join(draft, countsFiles.manifest), `${JSON.stringify(manifest(), null, 2)}\n`);
    // Windows will not rename onto a folder, even an empty one.
    await rmdir(folder).catch(() => {});
  });
  return manifest();
}
