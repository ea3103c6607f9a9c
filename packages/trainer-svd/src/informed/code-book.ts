import { bareCode, systemOf } from '@medvec/sdk';
import { categoryOf, Hierarchy, parentOf } from '@medvec/sdk/codes';
import { log, type Matrix } from '@medvec/sdk/kernels';
import { remember, tally } from '@medvec/sdk/unstable';

/** All that is known of the concepts without the records. Each list is in the order of `keys`. */
export interface CodeBook {
  keys: readonly string[];
  names: readonly (string | undefined)[];
  /** From an encoder: a row of unit length for each name, and zeros where there is none. */
  meanings?: Matrix;
  /** Each concept and its ancestors, with how much each narrows down what it is. Empty if it is in no hierarchy. */
  lineages: Lineage[];
  /** The rows of each family: a category, or else the concepts that have the same nearest ancestor. */
  families: number[][];
}

type Lineage = { node: string; information: number }[];

/** These number their categories so that like stands by like. */
const orderedSystems = new Set(['ICD9CM', 'ICD9Proc', 'ICD10CM', 'ICD10', 'CPT4', 'HCPCS']);

export function codeBookOf(
  keys: readonly string[],
  labels: ReadonlyMap<string, string>,
  given: Hierarchy,
): CodeBook {
  const hierarchy = new Hierarchy((key) => [...given.parentsOf(key), ...stemOf(key)]);
  const nodes = keys.map((key) => [key, ...hierarchy.ancestorsOf(key)]);
  const sizes = tally(nodes.flat());
  const systemSizes = tally(keys.map(systemOf));

  const steps = new Map<string, Lineage[number]>();
  const stepTo = (node: string, system: string) => {
    const above = hierarchy.parentsOf(node).map((parent) => sizes.get(parent)!);
    const among = above.length > 0 ? Math.min(...above) : systemSizes.get(system)!;
    return { node, information: Math.max(0, log(among / sizes.get(node)!)) };
  };
  const lineages = nodes.map((own, row) =>
    own.length > 1 || sizes.get(own[0])! > 1
      ? own.map((node) => remember(steps, node, () => stepTo(node, systemOf(keys[row]))))
      : [],
  );

  const families = new Map<string, number[]>();
  for (const [row, key] of keys.entries()) {
    const shared = nodes[row].filter((node) => sizes.get(node)! > 1);
    const family = categoryOf(key) ?? shared.sort((a, b) => sizes.get(a)! - sizes.get(b)!).at(0) ?? key;
    remember(families, family, () => []).push(row);
  }
  return { keys, names: keys.map((key) => labels.get(key)), lineages, families: [...families.values()] };
}

/** Where a code's category stands in its book: `I21.4` is at 21 in the run of ICD10CM's codes that start with I. */
export function placeOf(key: string): { run: string; number: number } | undefined {
  const system = systemOf(key);
  const match = orderedSystems.has(system) && /^([A-Z]?)(\d+)([./]|$)/.exec(bareCode(key));
  return match ? { run: `${system}:${match[1]}`, number: Number(match[2]) } : undefined;
}

/** Above a category, the start of its number stands in for the book's blocks and chapters. */
function stemOf(key: string): string[] {
  const isTop = orderedSystems.has(systemOf(key)) && parentOf(key) === undefined;
  return isTop && bareCode(key).length > 1 ? [key.slice(0, -1)] : [];
}
