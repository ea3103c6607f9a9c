import { conceptKey } from '@medvec/codes';
import type { Random } from '@medvec/core';

export interface Concept {
  key: string;
  label: string;
  type: ConceptType;
  /** The end of its rows in claims.csv. */
  cells: string;
}

const digits = (random: Random, length: number) => Array.from({ length }, () => random.below(10)).join('');
const between = (random: Random, low: number, high: number) => low + random.below(high - low + 1);

/** LOINC's mod 10 check digit: from the right, every other digit is doubled. */
export function loincCheckDigit(number: string): number {
  const doubled = [...number].reverse().map((digit, place) => Number(digit) * (place % 2 === 0 ? 2 : 1));
  const sum = doubled.reduce((total, value) => total + (value > 9 ? value - 9 : value), 0);
  return (10 - (sum % 10)) % 10;
}

function loincCode(random: Random): string {
  const number = String(between(random, 10_000, 99_999));
  return `${number}-${loincCheckDigit(number)}`;
}

const codings = {
  Disease: {
    system: 'ICD9CM',
    draw: (random: Random) => `${String(between(random, 1, 999)).padStart(3, '0')}.${digits(random, 2)}`,
  },
  Drug: { system: 'NDC', draw: (random: Random) => digits(random, 11) },
  Procedure: { system: 'ICD9Proc', draw: (random: Random) => `${digits(random, 2)}.${digits(random, 2)}` },
  Lab: { system: 'LOINC', draw: loincCode },
};

export type ConceptType = keyof typeof codings;

/** Hands out concepts. Made-up codes are drawn at random, so their spelling tells nothing of their meaning. */
export class ConceptRegister {
  private readonly byLabel = new Map<string, Concept>();
  private readonly keys = new Set<string>();
  private readonly invented = { Disease: 0, Drug: 0, Procedure: 0, Lab: 0 };

  constructor(private readonly random: Random) {}

  get all(): Concept[] {
    return [...this.byLabel.values()];
  }

  /** The concept of this name, which is new only the first time. */
  named(type: ConceptType, label: string, code?: string): Concept {
    const known = this.byLabel.get(label);
    if (known) return known;
    const { system, draw } = codings[type];
    while (code === undefined || this.keys.has(conceptKey(system, code))) code = draw(this.random);
    const concept = { key: conceptKey(system, code), label, type, cells: `${system},${code}\n` };
    this.byLabel.set(label, concept);
    this.keys.add(concept.key);
    return concept;
  }

  invent(type: ConceptType): Concept {
    return this.named(type, `simulated ${type.toLowerCase()} ${++this.invented[type]}`);
  }
}
