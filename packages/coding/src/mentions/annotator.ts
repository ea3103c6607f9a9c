import type { Candidate, Mention, NormaliserModel, Reader, ReaderFinding } from '@medvec/sdk';
import {
  completionsOf,
  coordinated,
  Dictionary,
  itemsOf,
  joinersOf,
  longestFirst,
  once,
  remember,
  sentencesOf,
  textOf,
  tokensOf,
  type Link,
  type Match,
  type Span,
  type Token,
  type Wordings,
} from '@medvec/sdk/unstable';
import { ClauseJudge, mostReading, settle, type Reading } from './clause-judge.js';
import { asWritten, Definitions, type SpeltToken } from './definitions.js';
import { Tagger } from './tagger.js';

/** A span, and its concept or else the phrase from which the model is to tell it. */
type Found = Span & (Link | { phrase: string; probability: number });

type Placed = { start: number; end: number; context: ReaderFinding; found: Found };

/** A stretch that the reader offers for ranking, with its words. */
type Clause = { context: ReaderFinding; wordings: readonly string[]; tokens: Token[] };

/** The model's best guess at an unknown wording is kept only if it is at least this likely. */
const leastGuess = 0.3;
const candidatesPerClause = 5;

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

/** A name of several concepts, such as "MI", means the one that the note also calls by a name of its own. */
function byCues(placed: Placed[]): Placed[] {
  const sure = new Set(
    placed.flatMap(({ found }) => ('concept' in found && !found.rivals ? found.concept : [])),
  );
  return placed.map((one) => {
    const { found } = one;
    const cued = 'concept' in found ? (found.rivals?.filter((concept) => sure.has(concept)) ?? []) : [];
    return cued.length === 1 ? { ...one, found: { ...found, concept: cued[0], probability: 1 } } : one;
  });
}

/** Finds concepts in running text: by the model's wordings, and by a tagger where it has learnt from documents. */
export class Annotator {
  private readonly dictionary = once(() => new Dictionary(this.wordings, this.reader.language ?? {}));
  private readonly tagger = once(() => new Tagger(this.wordings, this.reader.language ?? {}));
  private readonly judge = once(() => new ClauseJudge(this.wordings, this.reader.language ?? {}));
  private readonly joiners = once(() => joinersOf(this.reader.language ?? {}));

  constructor(
    private readonly model: Pick<NormaliserModel, 'rank'>,
    private readonly reader: Reader,
    private readonly wordings: Wordings,
    private readonly taggerWeights?: Float32Array,
  ) {}

  /** @param threshold No mention is less likely. Above `mostReading` it saves the ranking of clauses, which is most of the work. */
  async annotate(texts: readonly string[], threshold = 0): Promise<Mention[][]> {
    const documents = texts.map((text) => this.place(text, threshold <= mostReading));
    const phrases = new Set<string>();
    for (const { placed, clauses } of documents) {
      for (const { found } of placed) if ('phrase' in found) phrases.add(found.phrase);
      for (const { wordings } of clauses) for (const wording of wordings) phrases.add(wording);
    }
    const k = this.taggerWeights ? 1 : candidatesPerClause;
    const answers = phrases.size > 0 ? await this.model.rank([...phrases], k) : [];
    const ranked = new Map(Array.from(phrases, (phrase, index) => [phrase, answers[index] ?? []]));

    const isLikely = ({ probability }: Link) => probability >= threshold;
    return documents.map(({ placed, clauses }, index) => {
      const mentionOf = (start: number, end: number, context: ReaderFinding, link: Link): Mention => ({
        start,
        end,
        text: texts[index].slice(start, end),
        concept: link.concept,
        name: this.wordings.get(link.concept)?.names[0] ?? link.concept,
        probability: link.probability,
        negated: context.negated ?? false,
        past: context.past ?? false,
        hypothetical: context.hypothetical ?? false,
        someoneElse: context.someoneElse ?? false,
        uncertain: context.uncertain ?? false,
        section: context.section ?? null,
      });
      const named = placed.flatMap(({ start, end, context, found }) => {
        const guess = 'phrase' in found ? ranked.get(found.phrase)!.at(0) : { ...found, probability: 1 };
        if (!guess || guess.probability < leastGuess) return [];
        const probability = found.probability * guess.probability;
        return mentionOf(start, end, context, { concept: guess.concept, probability });
      });

      const mentions = new Set(named);
      let next = 0;
      for (const clause of clauses) {
        const { start, end } = clause.context;
        while (named[next]?.end <= start) next++;
        let last = next;
        while (named[last]?.start < end) last++;
        const readings = this.readingsOf(clause, ranked).filter(isLikely);
        for (const { reading, replaces } of settle(readings, named.slice(next, last))) {
          for (const mention of replaces) mentions.delete(mention);
          mentions.add(
            mentionOf(reading.tokens[0].start, reading.tokens.at(-1)!.end, clause.context, reading),
          );
        }
      }
      return [...mentions].filter(isLikely).sort((a, b) => a.start - b.start);
    });
  }

  private readingsOf({ tokens, wordings }: Clause, ranked: Map<string, Candidate[]>): Reading[] {
    return wordings.flatMap((wording) => this.judge().read(tokens, wording, ranked.get(wording)!));
  }

  private place(text: string, ranksClauses: boolean): { placed: Placed[]; clauses: Clause[] } {
    const definitions = new Definitions(text);
    const note = Array.from(sentencesOf(text), (written) => {
      const tokens = definitions.spellOut(written);
      return {
        written,
        tokens,
        names: this.find(tokens).sort((a, b) => a.first - b.first || a.last - b.last),
      };
    });
    const findings = this.reader.read(text, note);
    const findingAt = findingsInTurn(findings.filter(({ wordings }) => !wordings));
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
    // A tagger has already been through the words that are no name.
    const clauses =
      this.taggerWeights || !ranksClauses ? [] : findings.flatMap((finding) => this.clauseOf(text, finding));
    return { placed: byCues(placed).sort((a, b) => a.start - b.start), clauses };
  }

  private clauseOf(text: string, context: ReaderFinding): Clause[] {
    const { start, end, wordings } = context;
    if (!wordings) return [];
    const tokens = tokensOf(text.slice(start, end)).map((token) => ({
      word: token.word,
      start: start + token.start,
      end: start + token.end,
    }));
    return tokens.some(({ word }) => this.judge().isTelling(word)) ? [{ context, wordings, tokens }] : [];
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
