import type { MaskedTotal } from '@medvec/core';

/** What the page's script knows of one embedding. Concepts are in order of frequency, and known by their place in it. */
export interface ConceptMap {
  embedding: string;
  /** How many concepts the embedding has, which may be more than are drawn. */
  total: number;
  keys: string[];
  /** Empty where a concept has none. */
  labels: string[];
  /** Each concept's distinct patients, or null. Left out where none is known. */
  patients?: (MaskedTotal | null)[];
  /** Each concept's x and y, from 0 to 1, or NaN if it has no neighbours. Base64 of float32. */
  positions: string;
  /** The first is by code system. */
  colourings: Colouring[];
  /** One list for each class of the first colouring. */
  neighbours: NeighbourList[];
}

export interface Colouring {
  name: string;
  /** The largest first. */
  classes: string[];
  /** Each concept's class, or −1. */
  classOf: number[];
}

/** Every concept's nearest `k` in one code system. */
export interface NeighbourList {
  k: number;
  /** Base64 of uint16. A concept stands for itself in places that it cannot fill. */
  concepts: string;
  /** Base64 of int8: the cosine in hundredths. */
  similarities: string;
  /** Null for a pair that was not counted, and left out where none was. */
  both?: (PatientsWithBoth | null)[];
}

/** The patients who have two concepts in one bag: 0 where the gate withholds them, and negated where a lower bound. */
export type PatientsWithBoth = number;
