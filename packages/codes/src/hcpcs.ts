import { malformed, missing, withoutZeroFraction, type CodeSystem, type Reading } from './reading.js';

/** Either name takes either level, and `conceptKey` tells them apart. */
function read(written: string): Reading {
  const text = withoutZeroFraction(written);
  if (/^0+$/.test(text)) return missing;
  // Modifiers, as in 99213-25, say how a service was given and not what it was.
  const code = /^(\d{4}[\dAFMTU]|[A-V]\d{4})([- :][0-9A-Z]{2}){0,4}$/.exec(text)?.[1];
  return code ? { code } : malformed;
}

export const cpt4: CodeSystem = { name: 'CPT4', aliases: /^cpt$/, read };
export const hcpcs: CodeSystem = { name: 'HCPCS', aliases: /^(cpt4?)?hcpcs(cpt4?|(level)?(2|ii))?$/, read };
