import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const built = (name) => fileURLToPath(new URL(`build/${name}.js`, import.meta.url));

/** Spark on a cluster, and the trainers' quality on whole data sets. They are too slow for CI. */
const long = 'integration/**/*.long.test.ts';
const slow = { testTimeout: 600_000, hookTimeout: 600_000 };

export default defineConfig({
  // Workspaces cannot name the root package, but their tests use it as a plugin author would.
  resolve: {
    alias: [
      { find: /^medvec$/, replacement: built('index') },
      { find: /^medvec\/plugin$/, replacement: built('plugin/index') },
      { find: /^medvec\/([\w/]+)$/, replacement: built('$1') },
    ],
  },
  test: {
    server: { deps: { external: [/\/(dist|build)\//] } },
    isolate: false,
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: 'unit', include: ['{src,packages/*/src}/**/*.test.ts'] } },
      {
        extends: true,
        test: { name: 'integration', include: ['integration/**/*.test.ts'], exclude: [long], ...slow },
      },
      { extends: true, test: { name: 'long', include: [long], ...slow } },
    ],
  },
});
