import type { HierarchicalSoftmax } from '@medvec/sdk/unstable';

/** Each concept's path through the binary tree in which common concepts lie nearest the root. */
export function huffmanPaths(counts: Float64Array): HierarchicalSoftmax {
  const concepts = counts.length;
  const leaves = Uint32Array.from(counts.keys()).sort((a, b) => counts[a] - counts[b] || b - a);
  // Concepts are nodes 0 to concepts − 1. Inner nodes follow in the order made, which is that of their weights.
  const root = 2 * concepts - 2;
  const weights = new Float64Array(root + 1);
  const stepTo = new Uint32Array(root);
  weights.set(counts);
  for (let node = concepts, leaf = 0, inner = concepts; node <= root; node++) {
    for (const branch of [0, 1]) {
      const leafIsLighter = leaf < concepts && (inner === node || weights[leaves[leaf]] <= weights[inner]);
      const child = leafIsLighter ? leaves[leaf++] : inner++;
      weights[node] += weights[child];
      stepTo[child] = 2 * (node - concepts) + branch;
    }
  }

  const parentOf = (node: number) => concepts + (stepTo[node] >>> 1);
  const depths = new Uint32Array(root + 1);
  for (let node = root - 1; node >= 0; node--) depths[node] = depths[parentOf(node)] + 1;
  const pathStarts = new Uint32Array(concepts + 1);
  counts.forEach((_, concept) => (pathStarts[concept + 1] = pathStarts[concept] + depths[concept]));
  const pathSteps = new Uint32Array(pathStarts[concepts]);
  for (let concept = 0; concept < concepts; concept++) {
    for (let node = concept, at = pathStarts[concept + 1]; node !== root; node = parentOf(node)) {
      pathSteps[--at] = stepTo[node];
    }
  }
  return { pathStarts, pathSteps };
}
