import type { AttritionStep } from '@medvec/sdk/unstable';

/** What a row needs in order to stay, in the order in which that is asked. */
const steps = {
  stated: 'With a stated outcome',
  read: 'Of a patient who was read from the source',
  history: 'With an event before the index date',
  incident: 'Without the outcome before the index date',
  followed: 'A case, or followed to the end of the window',
  room: 'Within `maxLabels`',
};

export type Step = keyof typeof steps;

/** Counts the rows that a cohort loses at each step. */
export class Attrition {
  private readonly lost = new Map<Step, number>();

  /** @param first What the rows are to begin with. */
  constructor(private readonly first: string) {}

  /** A step is in the table once it is named here, even if it loses no row. */
  lose(step: Step, rows = 1): void {
    this.lost.set(step, this.lostAt(step) + rows);
  }

  lostAt(step: Step): number {
    return this.lost.get(step) ?? 0;
  }

  /** The rows that are left after each step, down to the `kept` ones. */
  table(kept: number): AttritionStep[] {
    let rows = [...this.lost.values()].reduce((sum, lost) => sum + lost, kept);
    const taken = (Object.keys(steps) as Step[]).filter((step) => this.lost.has(step));
    return [
      { step: this.first, rows },
      ...taken.map((step) => ({ step: steps[step], rows: (rows -= this.lostAt(step)) })),
    ];
  }
}
