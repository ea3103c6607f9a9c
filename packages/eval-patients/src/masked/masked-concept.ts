import { definePlugin, once, Options, servicesOf, systemOf, Type, type Measurement } from '@medvec/sdk';
import { sampleBags } from '../bags.js';
import { Resampling } from '../resampling.js';
import {
  countsOf,
  fewestPatients,
  isLackOfPatients,
  openSource,
  sourceOption,
  tooFewPatients,
} from '../sides.js';
import { maskedQueries, nextQueries, type Query } from './queries.js';
import { candidateCounts, cosineRanks, popularityRanks } from './ranks.js';

const top = 10;

type Posed = [prefix: string, queries: Query[]][];

/** For each query: whether its target was in the top ten, and the reciprocal of its rank. */
type Outcomes = { hits: number[]; reciprocals: number[] };

export const maskedConcept = definePlugin({
  kind: 'evaluator',
  name: 'masked-concept',
  description: "Whether a concept hidden from a held-out patient's bag is found from the others.",
  options: Options({
    source: sourceOption,
    queries: Type.Integer({
      minimum: 100,
      maximum: 1_000_000,
      default: 20_000,
      description: 'The most concepts to hide. A quarter as many are asked of the next bag.',
    }),
    required: Type.Boolean({
      default: true,
      description: 'Whether a lack of held-out patients stops the run. If not, it warns and gives no score.',
    }),
  }),
  create({ source: name, queries: size, required }, container) {
    const services = servicesOf(container);
    const source = once(() => openSource(services, name, { orLater: true }));
    const patients = once(async () => {
      const limits = (await source()).holdsOut ? { training: 0, heldOut: size } : { training: size };
      return sampleBags(await source(), limits);
    });

    async function pose(keys: readonly string[]): Promise<Posed> {
      services.signal.throwIfAborted();
      try {
        return await draw(keys);
      } catch (error) {
        if (required || !isLackOfPatients(error)) throw error;
        services.log.warn(`No score. ${error.message}`);
        return [];
      }
    }

    async function draw(keys: readonly string[]): Promise<Posed> {
      const { holdsOut, until } = await source();
      const settings = { keys, size, from: holdsOut ? undefined : until, random: services.random('queries') };
      const masked = maskedQueries(await patients(), settings);
      if (patientsIn(masked) < fewestPatients) {
        const having = `two known concepts in one bag${holdsOut ? '' : ' from `until` on'}`;
        throw tooFewPatients(patientsIn(masked), 'held-out', having);
      }
      const next = nextQueries(await patients(), { ...settings, size: Math.ceil(size / 4) });
      const posed: Posed = [
        ['', masked],
        ['next-', next],
      ];
      return posed.filter(([, queries]) => patientsIn(queries) >= fewestPatients);
    }

    return {
      async concepts() {
        const { keys } = await (await services.sources(name)).vocabulary!();
        await pose(keys);
        return new Set(keys);
      },
      async evaluate(embedding) {
        const measurements = [];
        for (const [prefix, queries] of await pose(embedding.keys)) {
          const ranks = await cosineRanks(queries, embedding, services);
          measurements.push(...measure(prefix, queries, embedding.keys, outcomesOf(ranks)));
        }
        return measurements;
      },
      async baselines(keys) {
        const posed = await pose(keys);
        const counts = await countsOf(await services.sources(name), keys);
        const scored = (outcomes: (queries: Query[]) => Outcomes) =>
          posed.flatMap(([prefix, queries]) => measure(prefix, queries, keys, outcomes(queries)));
        return {
          random: scored((queries) => byChance(candidateCounts(queries, keys.length), keys.length)),
          popularity: scored((queries) => outcomesOf(popularityRanks(queries, counts))),
        };
      },
    };
  },
});

function patientsIn(queries: Query[]): number {
  return new Set(queries.map(({ patient }) => patient)).size;
}

function outcomesOf(ranks: number[]): Outcomes {
  return { hits: ranks.map((rank) => Number(rank <= top)), reciprocals: ranks.map((rank) => 1 / rank) };
}

/** What random vectors get on average, since every rank is then equally likely. */
function byChance(candidates: number[], most: number): Outcomes {
  const harmonic = [0];
  for (let rank = 1; rank <= most; rank++) harmonic.push(harmonic[rank - 1] + 1 / rank);
  return {
    hits: candidates.map((count) => Math.min(1, top / count)),
    reciprocals: candidates.map((count) => harmonic[count] / count),
  };
}

function measure(
  prefix: string,
  queries: Query[],
  keys: readonly string[],
  outcomes: Outcomes,
): Measurement[] {
  const { hits, reciprocals } = outcomes;
  const all = new Resampling(queries.map(({ patient }) => patient));
  const systems = queries.map(({ target }) => systemOf(keys[target]));
  const names = [...new Set(systems)].sort();
  const bySystem = (prefix === '' && names.length > 1 ? names : []).flatMap((name) => {
    const isOwn = (_: unknown, query: number) => systems[query] === name;
    const own = new Resampling(queries.filter(isOwn).map(({ patient }) => patient));
    return own.patients < fewestPatients
      ? []
      : {
          ...own.mean(`top-${top}:${name}`, hits.filter(isOwn)),
          meaning: `As top-${top}, where the hidden concept is of ${name}.`,
        };
  });
  const [target, clues, task] =
    prefix === ''
      ? [
          "a concept hidden from a held-out patient's bag",
          'the rest of it',
          'finding what else a record holds',
        ]
      : ["a concept of a held-out patient's next bag", 'the one before', 'predicting what comes next'];
  const measurements = [
    {
      ...all.mean(`${prefix}top-${top}`, hits),
      meaning: `How often ${target} is among the ${top} best guesses from ${clues}, from 0 to 1; \`popularity\` guesses the commonest concepts.`,
      task,
    },
    {
      ...all.mean(`${prefix}mrr`, reciprocals),
      meaning: `The mean of 1 / rank of ${target} among the guesses, which is 1 if it always comes first.`,
    },
    ...bySystem,
  ];
  // Among so few concepts, most are in the top ten.
  return keys.length < 2 * top ? measurements.map((one) => ({ ...one, tooSmall: true })) : measurements;
}
