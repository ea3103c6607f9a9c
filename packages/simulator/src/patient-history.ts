import type { Random } from '@medvec/core';
import type { Concept } from './concepts.js';
import { anyOf, usualOf } from './draws.js';
import type { Disease, World } from './world.js';

/** Three years. */
export const days = 1096;

/** Chances: of each next disease, of a prescription, and within one visit. */
const chance = {
  anotherDisease: 0.79,
  comorbid: 0.4,
  offLabel: 0.25,
  miscoded: 0.02,
  otherDiagnosis: 0.2,
  lab: 0.7,
  procedure: 0.25,
  routineLab: 0.3,
  strayCode: 0.25,
  billedTwice: 0.03,
};

/** Plays out one patient's diseases, and hands each claim to `record`. Claims come course by course. */
export class PatientHistory {
  private readonly diseases: Disease[] = [];

  constructor(
    private readonly world: World,
    private readonly random: Random,
    private readonly record: (day: number, concept: Concept) => void,
  ) {}

  play(): void {
    this.fallIll();
    for (const disease of this.diseases) {
      if (disease.chronic) this.chronicCourse(disease);
      else this.acuteCourse(disease);
    }
  }

  private fallIll(): void {
    const { diseases, random, world } = this;
    do {
      const risks =
        diseases.length > 0 && this.happens(chance.comorbid) ? anyOf(random, diseases).comorbid : [];
      const disease = risks.length > 0 ? anyOf(random, risks) : world.byPrevalence.draw(random);
      // The diseases of a group are alternatives: a patient has at most one of them.
      if (!diseases.some(({ group }) => group === disease.group)) diseases.push(disease);
    } while (this.happens(chance.anotherDisease));
  }

  private chronicCourse(disease: Disease): void {
    const { random } = this;
    let drug = this.prescribe(disease);
    for (let day = random.below(days - 180); day < days;) {
      this.visit(day, disease);
      const nextVisit = day + 30 + random.below(150);
      for (let refill = day; refill < nextVisit; refill += 60) this.claim(refill + random.below(4), drug);
      if (this.happens(0.2)) drug = this.prescribe(disease);
      day = nextVisit;
    }
  }

  private acuteCourse(disease: Disease): void {
    const { random } = this;
    do {
      const onset = random.below(days);
      this.visit(onset, disease);
      this.claim(onset + random.below(3), this.prescribe(disease));
      if (this.happens(0.5)) this.visit(onset + 3 + random.below(25), disease);
    } while (this.happens(0.4));
  }

  private prescribe({ drugs, offLabel }: Disease): Concept {
    return usualOf(this.random, offLabel.length > 0 && this.happens(chance.offLabel) ? offLabel : drugs);
  }

  private visit(day: number, disease: Disease): void {
    const { random, world } = this;
    if (this.happens(disease.recorded)) {
      this.claim(day, (this.happens(chance.miscoded) ? anyOf(random, disease.siblings) : disease).diagnosis);
    }
    for (const other of this.diseases) {
      if (other === disease || !other.chronic) continue;
      if (this.happens(chance.otherDiagnosis * other.recorded)) this.claim(day, other.diagnosis);
    }
    for (const lab of disease.labs) if (this.happens(chance.lab)) this.claim(day, lab);
    if (disease.procedures.length > 0 && this.happens(chance.procedure)) {
      this.claim(day + random.below(10), usualOf(random, disease.procedures));
    }
    if (this.happens(chance.routineLab)) this.claim(day, usualOf(random, world.routineLabs));
    if (this.happens(chance.strayCode)) this.claim(day, anyOf(random, world.concepts));
  }

  private claim(day: number, concept: Concept): void {
    if (day >= days) return;
    this.record(day, concept);
    if (this.happens(chance.billedTwice)) this.record(day, concept);
  }

  private happens(probability: number): boolean {
    return this.random.float() < probability;
  }
}
