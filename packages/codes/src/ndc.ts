import { malformed, missing, withoutZeroFraction, zerosDropped, type CodeSystem } from './reading.js';

/** Labeller, product and package, as 5-4-2 digits with no hyphens: the form that claims carry. */
export const ndc: CodeSystem = {
  name: 'NDC',
  aliases: /^ndc1[01]$/,
  read(written) {
    const text = withoutZeroFraction(written);
    if (/^[0-]+$/.test(text)) return missing;
    // The FDA's directory has marked the digit that the 11-digit form adds with a star.
    const parts = /^([\d*]\d{3,4})[- ]([\d*]\d{2,3})[- ]([\d*]?\d)$/.exec(text)?.slice(1);
    if (parts && parts.join('').length >= 10) {
      return { code: parts.map((part, i) => part.replace('*', '0').padStart([5, 4, 2][i], '0')).join('') };
    }
    if (/^\d{11}$/.test(text)) return { code: text };
    if (/^\d{10}$/.test(text)) return { problem: 'ambiguous 10-digit NDC' };
    return /^[1-9]\d{6,8}$/.test(text) ? zerosDropped : malformed;
  },
  /** The product, in any package. */
  category: (code) => code.slice(0, 9),
};

/**
 * The ten digits with hyphens that a package bears, for a canonical code. No labeller of five digits starts with a
 * zero, but a product and a package both may, and then either zero may be the one that was added.
 */
export function printedNdcs(code: string): string[] {
  const parts = [code.slice(0, 5), code.slice(5, 9), code.slice(9)];
  const padded = code.startsWith('0') ? [0] : [1, 2].filter((at) => parts[at].startsWith('0'));
  return padded.map((short) => parts.map((part, at) => (at === short ? part.slice(1) : part)).join('-'));
}
