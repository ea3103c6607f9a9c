import { malformed, missing, withoutZeroFraction, type CodeSystem, type Reading } from './reading.js';

export const loinc: CodeSystem = {
  name: 'LOINC',
  aliases: /^(lnc|loincnum)$/,
  read(text) {
    const match = /^(L[APGL])?0*([1-9]\d{0,6}-\d)$/.exec(text);
    return match ? { code: (match[1] ?? '') + match[2] } : malformed;
  },
};

function wholeNumber(written: string, shape: RegExp): Reading {
  const code = withoutZeroFraction(written).replace(/^0+/, '');
  return code === '' ? missing : shape.test(code) ? { code } : malformed;
}

export const rxNorm: CodeSystem = {
  name: 'RxNorm',
  aliases: /^(rxnorm|rx)cui$/,
  read: (text) => wholeNumber(text, /^\d{1,8}$/),
};

export const snomed: CodeSystem = {
  name: 'SNOMED',
  aliases: /^(snomedct(us|uk)?|sct)$/,
  read: (text) => wholeNumber(text, /^\d{6,18}$/),
};

export const cui: CodeSystem = {
  name: 'CUI',
  aliases: /^umlscui$/,
  read: (text) => (/^C(\d{7}|[LN]\d{6,7})$/.test(text) ? { code: text } : malformed),
};
