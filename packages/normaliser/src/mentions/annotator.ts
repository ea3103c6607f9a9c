import { once, remember, type Mention, type NormaliserModel } from '@medvec/sdk';
import { sentencesOf, textOf, type Span, type Token } from '@medvec/sdk/text';
import { headingScope, isSectionName, scopesOf } from '../context/scopes.js';
import { hypothetical, negated, past, someoneElse } from '../context/triggers.js';
import { completionsOf, coordinated, itemsOf } from './coordination.js';
import { asWritten, Definitions, type SpeltToken } from './definitions.js';
import { Dictionary, longestFirst, type Match, type Reading } from './dictionary.js';
import { Tagger } from './tagger.js';
import type { Wordings } from './wordings.js';

/** A span, and its concept or else the phrase from which the model is to tell it. */
type Found = Span & (Reading | { phrase: string; probability: number });

type Placed = { start: number; end: number; scope: number; found: Found };

/** The model's best guess at an unknown wording is kept only if it is at least this likely. */
const leastGuess = 0.3;

const isSame = (a: Found, b: Found) => 'concept' in a && 'concept' in b && a.concept === b.concept;

/** Adds the names that hold a short form as it is written, such as "G6PD deficiency". */
function withShortForms(tokens: SpeltToken[], matches: Match[], dictionary: Dictionary): Match[] {
  if (!tokens.some(({ written }) => written)) return matches;
  const written = asWritten(tokens);
  const more = dictionary
    .find(written)
    .map((match) => ({
      ...match,
      first: tokens.findIndex(({ end }) => end > written[match.first].start),
      last: tokens.findLastIndex(({ start }) => start < written[match.last - 1].end) + 1,
    }))
    // A short form on its own means what the document says, and nothing else.
    .filter(({ first, last }) => tokens[first].start !== tokens[last - 1].start);
  return longestFirst([...matches, ...more]);
}

/** Finds concepts in running text: by the model's wordings, and by a tagger where it has learnt from documents. */
export class Annotator {
  private readonly dictionary = once(() => new Dictionary(this.wordings));
  private readonly tagger = once(() => new Tagger(this.wordings));

  constructor(
    private readonly model: Pick<NormaliserModel, 'rank'>,
    private readonly wordings: Wordings,
    private readonly taggerWeights?: Float32Array,
  ) {}

  async annotate(texts: readonly string[]): Promise<Mention[][]> {
    const documents = texts.map((text) => this.place(text));
    const phrases = [
      ...new Set(documents.flat().flatMap(({ found }) => ('phrase' in found ? [found.phrase] : []))),
    ];
    const ranked = phrases.length > 0 ? await this.model.rank(phrases, 1) : [];
    const guesses = new Map(phrases.map((phrase, index) => [phrase, ranked[index].at(0)]));
    return documents.map((placed, index) =>
      placed.flatMap(({ start, end, scope, found }): Mention[] => {
        const guess =
          'phrase' in found ? guesses.get(found.phrase) : { concept: found.concept, probability: 1 };
        if (!guess || guess.probability < leastGuess) return [];
        const { concept } = guess;
        return [
          {
            start,
            end,
            text: texts[index].slice(start, end),
            concept,
            name: this.wordings.get(concept)?.names[0] ?? concept,
            probability: found.probability * guess.probability,
            negated: (scope & negated) > 0,
            past: (scope & past) > 0,
            hypothetical: (scope & hypothetical) > 0,
            someoneElse: (scope & someoneElse) > 0,
          },
        ];
      }),
    );
  }

  private place(text: string): Placed[] {
    const definitions = new Definitions(text);
    const placed: Placed[] = [];
    let [heading, previousEnd] = [0, 0];
    for (const written of sentencesOf(text)) {
      const own = headingScope(written);
      if (own !== undefined || /\n\s*\n/.test(text.slice(previousEnd, written[0].start))) heading = 0;
      previousEnd = written.at(-1)!.end;
      const tokens = definitions.spellOut(written);
      const all = this.find(tokens).sort((a, b) => a.first - b.first || a.last - b.last);
      const scopes = all.length > 0 ? scopesOf(tokens, all, heading) : [];
      for (const found of isSectionName(written) ? all.filter(({ last }) => last > 1) : all) {
        const { first, last } = found;
        const { end, gloss } = tokens[last - 1];
        // In "Allergies: no known allergies", the label says only what its field does.
        const field =
          tokens[last]?.word.text === ':' && all.find((other) => other.first > last && isSame(other, found));
        const scope = scopes[field ? field.first : first];
        placed.push({ start: tokens[first].start, end, scope, found });
        if (gloss) placed.push({ ...gloss, scope, found });
      }
      heading = own ?? heading;
    }
    return placed.sort((a, b) => a.start - b.start);
  }

  private find(tokens: Token[]): Found[] {
    const dictionary = this.dictionary();
    if (this.taggerWeights) {
      return this.tagger()
        .find(tokens, this.taggerWeights)
        .flatMap((span) =>
          this.readingsOf(tokens.slice(span.first, span.last)).map((reading) => ({
            ...span,
            ...reading,
            probability: span.probability * reading.probability,
          })),
        );
    }
    const matches = withShortForms(tokens, dictionary.find(tokens), dictionary);
    return [...matches, ...coordinated(tokens, matches, dictionary)];
  }

  /** What a tagged span names: one concept, or one for each item of a list. */
  private readingsOf(tokens: Token[]) {
    const dictionary = this.dictionary();
    const items = itemsOf(tokens);
    const whole = dictionary.read(tokens) ?? dictionary.read(asWritten(tokens));
    // A list that the examples gave two concepts names both.
    if (whole && (whole.probability > 0.5 || items.length < 2)) return [whole];
    if (items.length < 2) return [{ phrase: textOf(tokens), probability: 1 }];
    const readings = new Map<string, Reading | { phrase: string; probability: number }>();
    items.forEach((item, index) => {
      const completions = completionsOf(items, index);
      const known = [...completions, item].map((words) => dictionary.read(words)).find(Boolean);
      const phrase = textOf(completions[0] ?? item);
      remember(readings, known?.concept ?? phrase, () => known ?? { phrase, probability: 1 });
    });
    return [...readings.values()];
  }
}
