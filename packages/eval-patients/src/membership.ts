import { definePlugin, dimensionsOf, inject, injectable, Options } from '@medvec/sdk';
import { tokens, Type } from '@medvec/sdk';
import type { Embedding, EmbeddingEvaluator, Measurement, Services, Static } from '@medvec/sdk';
import { asMatrix, log, type Matrix } from '@medvec/sdk/kernels';
import { dot, once, remember, rowAt, unitRows } from '@medvec/sdk/unstable';
import { rowsByBag, rowsFor, sampleBags, type Sample } from './bags.js';
import { placementsOf, Resampling, shareBelow } from './resampling.js';
import { countsOf, fewestPatients, openSource, sourceOption, tooFewPatients } from './sides.js';

/** Pairs of rare concepts carry the trace, so only the rarest of a bag and of a patient are looked at. */
const most = { conceptsOfBag: 40, pairsOfPatient: 200 };

const meaning =
  'The chance that the vectors tell a training patient from a held-out one: 0.5 is no trace, and 1 gives every patient away.';

interface Suspect {
  isMember: boolean;
  /** Rows of the embedding. */
  pairs: [number, number][];
}

const MembershipOptions = Options({
  source: sourceOption,
  patients: Type.Integer({
    minimum: 100,
    maximum: 100_000,
    default: 10_000,
    description: 'The most patients of each side to try.',
  }),
});

@injectable()
class Membership implements EmbeddingEvaluator {
  private readonly source = once(() => openSource(this, this.options.source));
  private readonly sample = once(async () => {
    const [source, size] = [await this.source(), this.options.patients];
    return sampleBags(source, { training: size, heldOut: size }, source.until);
  });

  constructor(
    @inject(tokens.options) readonly options: Static<typeof MembershipOptions>,
    @inject(tokens.sources) readonly sources: Services['sources'],
    @inject(tokens.signal) readonly signal: AbortSignal,
  ) {}

  async concepts(): Promise<Set<string>> {
    const { keys } = await (await this.source()).vocabulary();
    const sample = await this.sample();
    const rows = rowsFor(sample, keys);
    const paired = sample.patients.filter((patient) =>
      rowsByBag(patient, rows).some((bag) => bag.length > 1),
    );
    requireBothSides(paired.map(({ heldOut }) => !heldOut));
    return new Set(keys);
  }

  async evaluate(embedding: Embedding): Promise<Measurement[]> {
    this.signal.throwIfAborted();
    const { keys, vectors } = embedding;
    const given = embedding.counts ?? (await countsOf(await this.source(), keys));
    const counts = Float64Array.from(given, (count) => Math.max(1, count));
    const suspects = suspectsAmong(await this.sample(), keys, counts);
    const isMember = suspects.map(({ isMember }) => Number(isMember));
    const units = unitRows(asMatrix(vectors.data.slice(), keys.length, dimensionsOf(embedding)));
    const placements = placementsOf(evidenceFor(suspects, units, counts), isMember);
    const auc = new Resampling([...suspects.keys()]).auc('auc', placements, isMember);
    return [
      { ...auc, meaning, task: 'leaving the least trace of the training patients', lowerIsBetter: true },
    ];
  }
}

export const membership = definePlugin({
  kind: 'evaluator',
  name: 'membership',
  description: 'How far the vectors tell training patients from held-out ones. 0.5 is no trace.',
  options: MembershipOptions,
  create: (_, container) => container.resolve(Membership),
});

function suspectsAmong(sample: Sample, keys: readonly string[], counts: Float64Array): Suspect[] {
  const rowsOfSample = rowsFor(sample, keys);
  const chance = ([a, b]: [number, number]) => counts[a] * counts[b];
  const suspects = sample.patients.flatMap((patient) => {
    const pairs = new Map<number, [number, number]>();
    for (const bag of rowsByBag(patient, rowsOfSample)) {
      const rows = bag.sort((a, b) => counts[a] - counts[b] || a - b).slice(0, most.conceptsOfBag);
      rows.forEach((a, place) =>
        rows.slice(place + 1).forEach((b) => pairs.set(a * keys.length + b, [a, b])),
      );
    }
    const rarest = [...pairs.values()].sort((x, y) => chance(x) - chance(y)).slice(0, most.pairsOfPatient);
    return rarest.length > 0 ? { isMember: !patient.heldOut, pairs: rarest } : [];
  });
  requireBothSides(suspects.map(({ isMember }) => isMember));
  return suspects;
}

function requireBothSides(areMembers: boolean[]): void {
  for (const side of ['held-out', 'training'] as const) {
    const { length } = areMembers.filter((isMember) => isMember === (side === 'training'));
    if (length < fewestPatients) throw tooFewPatients(length, side, 'two known concepts in one bag');
  }
}

/**
 * Training draws a member's unlikely pairs together. So each pair's cosine becomes its quantile among the pairs of
 * concepts about as common, and a patient scores the sum of 1 + ln(quantile), each divided by the product of the two
 * counts. By chance that is 0. Which side a patient is on is never used.
 */
function evidenceFor(suspects: Suspect[], units: Matrix, counts: Float64Array): number[] {
  const octave = (row: number) => 32 - Math.clz32(Math.min(counts[row], 2 ** 31));
  const stratumOf = ([a, b]: [number, number]) => 33 * octave(a) + octave(b);
  const strata = new Map<number, number[]>();
  const cosines = suspects.map(({ pairs }) =>
    pairs.map((pair) => {
      const cosine = dot(rowAt(units, pair[0]), rowAt(units, pair[1]));
      remember(strata, stratumOf(pair), () => []).push(cosine);
      return cosine;
    }),
  );
  const sorted = new Map([...strata].map(([stratum, own]) => [stratum, Float64Array.from(own).sort()]));
  return suspects.map(({ pairs }, suspect) =>
    pairs.reduce((sum, pair, place) => {
      const quantile = shareBelow(sorted.get(stratumOf(pair))!, cosines[suspect][place]);
      return sum + (1 + log(quantile)) / (counts[pair[0]] * counts[pair[1]]);
    }, 0),
  );
}
