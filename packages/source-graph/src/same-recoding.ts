import { InputError, systemOf, type Vocabulary } from '@medvec/sdk';
import { categoryOf } from '@medvec/sdk/codes';
import type { CountsManifest } from '@medvec/sdk/unstable';

interface Site {
  folder: string;
  manifest: CountsManifest;
  vocabulary: Vocabulary;
}

const alike = ', and a GEM with `chooseBy: codes`';

/**
 * Refuses two sites that would count one code as different concepts. Their steps may differ: one on ICD-9 needs a GEM
 * that one on ICD-10 does not, and each may have local codes.
 */
export function requireSameRecoding(first: Site, second: Site): void {
  for (const [a, b] of [
    [first, second],
    [second, first],
  ]) {
    const [ours, theirs] = [a, b].map(({ manifest }) => new Map(Object.entries(manifest.recoding ?? {})));
    const refuse = (code: string, target: string, contrast: string, advice = '') => {
      throw new InputError(
        `${a.folder} recoded ${code} to ${target} and ${b.folder} ${contrast}, so their counts cannot be ` +
          `merged. Have every site use one \`recode\`${advice}.`,
        { option: ['path'] },
      );
    };
    for (const [code, target] of ours) {
      if ((theirs.get(code) ?? target) !== target) refuse(code, target, `to ${theirs.get(code)}`, alike);
    }
    const theirTargets = new Set([...theirs.values()].flatMap((target) => [target, ...target.split(' ')]));
    for (const key of b.vocabulary.keys) {
      const code = ours.has(key) ? key : key.replace(/\/[^/]*$/, '');
      if (theirTargets.has(code)) continue;
      if (ours.has(code)) refuse(code, ours.get(code)!, 'kept it as it is', alike);
      const system = `${systemOf(key)}:*`;
      if (ours.has(system) && !theirs.has(system) && categoryOf(code) !== code)
        refuse(system, 'categories', `kept ${code} as it is`);
    }
  }
}
