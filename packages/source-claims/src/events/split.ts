import { InputError, message, total, type Services } from '@medvec/sdk';
import { fromIsoDay } from '@medvec/sdk/patients';
import { countOf, once, remember } from '@medvec/sdk/unstable';
import { nameOf, type Engine } from '../engines/engine.js';
import type { ClaimsOptions } from '../options/options.js';
import { CellSql } from '../rows/cell-sql.js';
import { readPatientRows } from '../rows/patient-rows.js';

const option = ['holdOut'];

/** Tells what training may see from what it may not, in SQL that gives the same on both engines. */
export class Split {
  readonly holdsOut: boolean;
  readonly until: number | undefined;
  private readonly loaded = new Map<Engine, Promise<string>>();

  constructor(
    private readonly options: Pick<ClaimsOptions, 'holdOut' | 'until'>,
    private readonly services: Pick<Services, 'seed' | 'tables' | 'log'>,
  ) {
    this.holdsOut = Boolean(options.holdOut);
    this.until = options.until === undefined ? undefined : fromIsoDay(options.until);
  }

  /**
   * Gives a function that adds the column `learnt` to a query of `patient` and `known`.
   * @param among A table that has every `patient` of those queries.
   */
  async marking(engine: Engine, among: string): Promise<(select: string) => string> {
    const held = await this.heldOut(engine, among);
    const tests = [
      held && 'held IS NULL',
      this.until !== undefined && `coalesce(known < ${this.until}, false)`,
    ];
    return (select) => `
      SELECT marked.*, ${tests.filter(Boolean).join(' AND ') || 'true'} AS learnt
      FROM (${select}) AS marked ${held ? `LEFT JOIN ${held} ON marked.patient = held` : ''}`;
  }

  /** A table whose column `held` has the held-out patients among these, each once. */
  async heldOut(engine: Engine, among: string): Promise<string | undefined> {
    const { holdOut } = this.options;
    if (!holdOut) return undefined;
    if (typeof holdOut === 'object')
      return remember(this.loaded, engine, async () => engine.load({ held: 'VARCHAR' }, await this.listed()));
    const limit = Math.floor(holdOut * 2 ** 32)
      .toString(16)
      .padStart(8, '0');
    // As an aggregate, the hash is taken once a patient and not once a row.
    const hash = `md5(${engine.text(`${this.services.seed}:`)} || min(patient))`;
    return engine.keep([`SELECT patient AS held FROM ${among} GROUP BY patient HAVING ${hash} < '${limit}'`]);
  }

  /** A listed patient whom the records spell in another way would be trained on. `patients` gives a query. */
  async requireListedPatients(engine: Engine, patients: () => Promise<string>): Promise<void> {
    const { holdOut } = this.options;
    if (typeof holdOut !== 'object') return;
    const listed = (await this.listed()).length;
    const [held, ids] = [
      await this.heldOut(engine, ''),
      `(SELECT DISTINCT patient FROM (${await patients()}))`,
    ];
    const matched = await engine.keep([
      `SELECT held, patient FROM ${held} FULL JOIN ${ids} ON held = patient`,
    ]);
    const [{ absent, theirs, ours }] = await engine.query<{ absent: number; theirs: string; ours: string }>(`
      SELECT count(*) - count(patient) AS absent, min(held) AS theirs, min(patient) AS ours FROM ${matched}`);
    if (absent === 0) return;

    const sql = new CellSql(engine);
    const [respelt] = await engine.query<{ held: string; patient: string }>(`
      SELECT held, patient FROM (SELECT held FROM ${matched} WHERE patient IS NULL)
      JOIN (SELECT patient FROM ${matched} WHERE held IS NULL) ON ${sql.bareId('held')} = ${sql.bareId('patient')}
      ORDER BY 1, 2 LIMIT 1`);
    const name = nameOf(holdOut);
    if (respelt && !holdOut.part) {
      throw new InputError(
        `${name} has "${respelt.held}" where the records have "${respelt.patient}", who would be trained on. ` +
          'Export the ids alike, as text, or take out those that the records lack.',
        { option },
      );
    }
    if (absent === listed && !holdOut.part) {
      throw new InputError(
        `0 of ${countOf(listed, 'patient')} in ${name} matched the source. ` +
          `Their ids look like "${theirs}", and the source's like "${ours}".`,
        { option },
      );
    }
    this.services.log.warn(
      message`The records lack ${total(absent)} of the patients that \`holdOut\` lists.`,
    );
  }

  private readonly listed = once(async () => {
    const table = this.options.holdOut as Exclude<ClaimsOptions['holdOut'], number | undefined>;
    const ids: string[][] = [];
    for await (const { patient } of readPatientRows({ patient: 'patient', ...table }, this.services, option))
      ids.push([patient]);
    if (ids.length === 0 && !table.part)
      throw new InputError(`${nameOf(table)} lists no patient.`, { option });
    return ids;
  });
}
