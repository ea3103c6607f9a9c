import type { Random } from '@medvec/core';
import { ConceptRegister, type Concept, type ConceptType } from './concepts.js';
import { anyOf, Lottery } from './draws.js';
import { knownGroups, routineLabs } from './known-diseases.js';

export interface Disease {
  diagnosis: Concept;
  group: string;
  chronic: boolean;
  prevalence: number;
  /** The chance that a visit for the disease records its code. */
  recorded: number;
  /** The drugs that may treat it, the most used first. */
  drugs: Concept[];
  /** Prescribed for it too, though may-treat.csv does not list them. */
  offLabel: Concept[];
  labs: Concept[];
  procedures: Concept[];
  comorbid: Disease[];
  /** Its group, itself included: what it gets mistaken for. */
  siblings: Disease[];
}

/** The truth behind the claims. */
export interface World {
  concepts: Concept[];
  diseases: Disease[];
  byPrevalence: Lottery<Disease>;
  routineLabs: Concept[];
}

const groupsPerSpecialty = 6;

export function createWorld(size: number, random: Random): World {
  const register = new ConceptRegister(random);
  const routine = routineLabs.map((name) => register.named('Lab', name));
  const diseases = knownDiseases(size, register);
  const invented = inventDiseases(size - diseases.length, register, random);
  for (const disease of invented) diseases.push(disease);
  const byPrevalence = new Lottery(diseases, (disease) => disease.prevalence);
  for (const disease of invented) {
    disease.comorbid.push(byPrevalence.draw(random), anyOf(random, invented));
    disease.offLabel.push(anyOf(random, anyOf(random, invented).drugs));
  }
  return { concepts: register.all, diseases, byPrevalence, routineLabs: routine };
}

function knownDiseases(most: number, register: ConceptRegister): Disease[] {
  const rows = Object.entries(knownGroups)
    .flatMap(([group, members]) => members.map((member, rank) => ({ ...member, group, rank })))
    .slice(0, most);
  const listed = (cell: string) => cell.split('; ').filter(Boolean);
  const named = (type: ConceptType, cell: string) => listed(cell).map((name) => register.named(type, name));
  const diseases = rows.map((row, index): Disease => ({
    diagnosis: register.named('Disease', row.name, row.code),
    group: row.group,
    chronic: row.course === 'chronic',
    prevalence: 1 / (15 + index + 30 * row.rank),
    recorded: 0.85,
    drugs: named('Drug', row.drugs),
    offLabel: [],
    labs: named('Lab', row.labs),
    procedures: named('Procedure', row.procedures),
    comorbid: [],
    siblings: [],
  }));
  diseases.forEach((disease, index) => {
    disease.siblings = diseases.filter(({ group }) => group === disease.group);
    disease.comorbid = diseases.filter((_, other) => listed(rows[index].comorbid).includes(rows[other].code));
  });
  return diseases;
}

/** The drugs, labs and procedures that a group or a specialty has in common. */
type Stock = Record<'Drug' | 'Lab' | 'Procedure', Concept[]>;

/**
 * Groups of 2 to 12 diseases, six groups to a specialty. A disease takes its care from its group's stock, its
 * specialty's, or nobody's, so some are typical of their group and some are hard to place.
 */
function inventDiseases(count: number, register: ConceptRegister, random: Random): Disease[] {
  const invent = (type: ConceptType, length: number) => Array.from({ length }, () => register.invent(type));
  const stock = (size: number): Stock => ({
    Drug: invent('Drug', size),
    Lab: invent('Lab', size),
    Procedure: invent('Procedure', size / 2),
  });
  const ranks = random.shuffle(Array.from({ length: count }, (_, rank) => rank));
  const diseases: Disease[] = [];
  let specialty!: Stock;
  for (let groups = 0; diseases.length < count; groups++) {
    if (groups % groupsPerSpecialty === 0) specialty = stock(4);
    const shared = stock(2);
    const siblings: Disease[] = [];
    for (let left = Math.min(2 + random.below(11), count - diseases.length); left > 0; left--) {
      const typical = 0.7 * random.float();
      const borrow = (type: keyof Stock) =>
        anyOf(random, (random.float() < typical ? shared : specialty)[type]);
      const disease: Disease = {
        diagnosis: register.invent('Disease'),
        group: `Simulated group ${groups + 1}`,
        chronic: random.float() < 0.5,
        prevalence: 1 / (20 + 2 * ranks[diseases.length]),
        recorded: 0.1 + 0.8 * random.float(),
        drugs: random.shuffle([...new Set([borrow('Drug'), ...invent('Drug', 1 + random.below(2))])]),
        offLabel: [],
        labs: [borrow('Lab'), ...invent('Lab', random.below(2))],
        procedures: [borrow('Procedure')],
        comorbid: [],
        siblings,
      };
      siblings.push(disease);
      diseases.push(disease);
    }
  }
  return diseases;
}
