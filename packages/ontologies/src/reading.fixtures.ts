import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createTables } from '@medvec/tables';
import { afterAll, beforeEach } from 'vitest';

/** The services for the tests of one file, with what they logged in the current test. */
export function useFiles() {
  const folder = mkdtempSync(join(tmpdir(), 'medvec-reading-'));
  const said = [];
  const say = (message) => said.push(message);
  const services = {
    tables: createTables({ scratch: folder, threads: 1 }),
    log: { info: say, warn: (message) => say(String(message)), detail: say },
  };
  beforeEach(() => void (said.length = 0));
  afterAll(async () => {
    await services.tables.close();
    rmSync(folder, { recursive: true });
  });
  let files = 0;
  function save(content, name = `${++files}.txt`) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  }
  return { folder, services, said, save };
}
