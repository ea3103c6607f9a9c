import { remember, tokensOf, type Word, type Wordings } from '@medvec/sdk/unstable';

/** As though this many more concepts had a word alone, so that one or two imply little. */
const smoothing = 3;

/** What the names of a terminology show of their words. */
export class WordUsage {
  /** By stem: the concepts whose names have it, in order; how many names do; how many end in it after "of" or the like. */
  private readonly uses = new Map<string, { concepts: number[]; names: number; placed: number }>();

  constructor(wordings: Wordings) {
    [...wordings.values()].forEach(({ names }, concept) => {
      for (const name of names) {
        const tokens = tokensOf(name);
        const isPlaced = tokens.some(({ word }) => word.kind === 'function');
        tokens.forEach(({ word }, at) => {
          const use = remember(this.uses, word.stem, () => ({
            concepts: [] as number[],
            names: 0,
            placed: 0,
          }));
          if (use.concepts.at(-1) !== concept) use.concepts.push(concept);
          use.names++;
          use.placed += Number(isPlaced && at === tokens.length - 1);
        });
      }
    });
  }

  /** Whether a word says where, as "mouth" does in "ulcer of the mouth". */
  isSite(stem: string): boolean {
    const { names = 0, placed = 0 } = this.uses.get(stem) ?? {};
    return placed >= 2 && placed >= names / 10;
  }

  /** Of the concepts that have the rarest of some words, the share that have another word too. */
  share(other: Word, given: readonly Word[]): number {
    const conceptsOf = ({ stem }: Word) => this.uses.get(stem)?.concepts ?? [];
    const [rarest] = given.map(conceptsOf).sort((a, b) => a.length - b.length);
    const theirs = conceptsOf(other);
    let both = 0;
    for (let [own, at] = [0, 0]; own < rarest.length; own++) {
      while (theirs[at] < rarest[own]) at++;
      both += Number(theirs[at] === rarest[own]);
    }
    return both / (rarest.length + smoothing);
  }
}
