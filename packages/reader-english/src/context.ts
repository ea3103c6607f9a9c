import type { Context } from '@medvec/sdk';

/** What the words around a mention can say of it, a bit each. */
export const negated = 1;
export const past = 2;
export const hypothetical = 4;
export const someoneElse = 8;
export const uncertain = 64;
export const everything = negated | past | hypothetical | someoneElse | uncertain;

/** What a trigger does. */
export interface Effect {
  /** What it says of the mentions after it, and of those before it. */
  forward: number;
  backward: number;
  /** What it says of those before it where it ends an item, and else of those after: "gout suspected". */
  either: number;
  /** What it says of those after it where none comes before: "in 2009 she had a stroke". */
  opening: number;
  /** The scopes that it closes. */
  closes: number;
  /** Its forward scope ends with its phrase, as a denial's does. */
  isBrief?: boolean;
  /** It reaches back only to a mention that it touches: "stroke risk". */
  isAdjacent?: boolean;
}

export function contextOf(scope: number): Context {
  return {
    negated: (scope & negated) > 0,
    past: (scope & past) > 0,
    hypothetical: (scope & hypothetical) > 0,
    someoneElse: (scope & someoneElse) > 0,
    uncertain: (scope & uncertain) > 0,
  };
}
