import { expect, test } from 'vitest';
import { warnOfSplitCodes } from './split-codes.js';

function warningsOf(...keys) {
  const warnings = [];
  warnOfSplitCodes(keys, (system) => system, { warn: (text) => warnings.push(String(text)) });
  return warnings;
}

test("a system's codes with their zeros and without are told of", () => {
  expect(warningsOf('DRG:065', 'DRG:65', 'DRG:470')).toEqual([
    expect.stringContaining('Codes of DRG seem to have lost'),
  ]);
  expect(warningsOf('DRG:065', 'Ward:65', 'DRG:470')).toEqual([]);
});
