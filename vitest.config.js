import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const built = (name) => fileURLToPath(new URL(`build/${name}.js`, import.meta.url));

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
        test: {
          name: 'integration',
          include: ['integration/**/*.test.ts'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
