import { once, remember } from '@medvec/sdk';
import type { Mention, NormaliserModel, Reader, ReaderFinding, Wordings } from '@medvec/sdk';
import {
  completionsOf,
  coordinated,
  Dictionary,
  itemsOf,
  joinersOf,
  longestFirst,
  sentencesOf,
  textOf,
  type Link,
  type Match,
  type Span,
  type Token,
} from '@medvec/sdk/text';
import { asWritten, Definitions, type SpeltToken } from './definitions.js';
import { Tagger } from './tagger.js';

/** A span, and its concept or else the phrase from which the model is to tell it. */
type Found = Span & (Link | { phrase: string; probability: number });

type Placed = { start: number; end: number; context: ReaderFinding; found: Found };

/** The model's best guess at an unknown wording is kept only if it is at least this likely. */
const leastGuess = 0.3;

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

/** Gives the finding of each name, for names asked in order: the one of just its span, or else the first that it touches. */
function findingsInTurn(findings: readonly ReaderFinding[]) {
  let next = 0;
  return (start: number, end: number): ReaderFinding | undefined => {
    while (findings[next]?.end <= start) next++;
    for (let at = next; findings[at]?.start <= start; at++)
      if (findings[at].start === start && findings[at].end === end) return findings[at];
    return findings[next]?.start < end ? findings[next] : undefined;
  };
}

/** Finds concepts in running text: by the model's wordings, and by a tagger where it has learnt from documents. */
export class Annotator {
  private readonly dictionary = once(() => new Dictionary(this.wordings, this.reader.language ?? {}));
  private readonly tagger = once(() => new Tagger(this.wordings, this.reader.language ?? {}));
  private readonly joiners = once(() => joinersOf(this.reader.language ?? {}));

  constructor(
    private readonly model: Pick<NormaliserModel, 'rank'>,
    private readonly reader: Reader,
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
      placed.flatMap(({ start, end, context, found }): Mention[] => {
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
            negated: context.negated ?? false,
            past: context.past ?? false,
            hypothetical: context.hypothetical ?? false,
            someoneElse: context.someoneElse ?? false,
            uncertain: context.uncertain ?? false,
            section: context.section ?? null,
          },
        ];
      }),
    );
  }

  private place(text: string): Placed[] {
    const definitions = new Definitions(text);
    const note = Array.from(sentencesOf(text), (written) => {
      const tokens = definitions.spellOut(written);
      return {
        written,
        tokens,
        names: this.find(tokens).sort((a, b) => a.first - b.first || a.last - b.last),
      };
    });
    const findingAt = findingsInTurn(this.reader.read(text, note));
    const placed: Placed[] = [];
    for (const { tokens, names } of note) {
      for (const found of names) {
        const [{ start }, { end, gloss }] = [tokens[found.first], tokens[found.last - 1]];
        const context = findingAt(start, end);
        if (!context) continue;
        placed.push({ start, end, context, found });
        if (gloss) placed.push({ ...gloss, context, found });
      }
    }
    return placed.sort((a, b) => a.start - b.start);
  }

  private find(tokens: Token[]): Found[] {
    const dictionary = this.dictionary();
    if (this.taggerWeights) {
      return this.tagger()
        .find(tokens, this.taggerWeights)
        .flatMap((span) =>
          this.linksOf(tokens.slice(span.first, span.last)).map((link) => ({
            ...span,
            ...link,
            probability: span.probability * link.probability,
          })),
        );
    }
    const matches = withShortForms(tokens, dictionary.find(tokens), dictionary);
    return [...matches, ...coordinated(tokens, matches, dictionary, this.joiners())];
  }

  /** What a tagged span names: one concept, or one for each item of a list. */
  private linksOf(tokens: Token[]) {
    const dictionary = this.dictionary();
    const items = itemsOf(tokens, this.joiners());
    const whole = dictionary.read(tokens) ?? dictionary.read(asWritten(tokens));
    // A list that the examples gave two concepts names both.
    if (whole && (whole.probability > 0.5 || items.length < 2)) return [whole];
    if (items.length < 2) return [{ phrase: textOf(tokens), probability: 1 }];
    const links = new Map<string, Link | { phrase: string; probability: number }>();
    items.forEach((item, index) => {
      const completions = completionsOf(items, index);
      const known = [...completions, item].map((words) => dictionary.read(words)).find(Boolean);
      const phrase = textOf(completions[0] ?? item);
      remember(links, known?.concept ?? phrase, () => known ?? { phrase, probability: 1 });
    });
    return [...links.values()];
  }
}
