import { remember, type Gate } from '@medvec/core';
import { bareId, patientId } from '@medvec/tables';

/** The wordings in tables of patients' records. A patient who is in several of them counts once. */
export class RecordedNames {
  private readonly patients = new Map<string, Map<string, Set<string>>>();

  add(key: string, wording: string, patient: string): void {
    const wordings = remember(this.patients, key, () => new Map<string, Set<string>>());
    // Ids that may be one person's count as one.
    remember(wordings, wording, () => new Set<string>()).add(bareId(patientId(patient)));
  }

  /** Each concept's commonest wording, where it passes. */
  through(gate: Gate): Map<string, string> {
    const names = new Map<string, string>();
    for (const [key, wordings] of this.patients) {
      const name = gate.commonest([...wordings].map(([wording, { size }]) => [wording, size]));
      if (name !== undefined) names.set(key, name);
    }
    return names;
  }
}
