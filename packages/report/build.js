// Bundles the script and the styles that go inside each report.
import { join } from 'node:path';
import { build } from 'esbuild';

const browserLibraries = /^(d3-|fastest-levenshtein)/;

/** The page shares code with the command line. This takes what it uses from the other packages, and nothing else. */
const sharedCode = {
  name: 'shared code',
  setup({ onResolve }) {
    onResolve({ filter: /./ }, ({ path, importer, resolveDir, kind }) => {
      if (kind !== 'import-statement' && kind !== 'dynamic-import') return undefined;
      if (importer.includes('node_modules') && !importer.endsWith('.ts')) return undefined;
      if (browserLibraries.test(path)) return undefined;
      const [, workspace] = /^@medvec\/(.+)/.exec(path) ?? [];
      if (workspace)
        return { path: join(import.meta.dirname, '..', workspace, 'src/index.ts'), sideEffects: false };
      if (path.startsWith('.'))
        return { path: join(resolveDir, path.replace(/\.js$/, '.ts')), sideEffects: false };
      return { external: true, sideEffects: false };
    });
  },
};

const { metafile } = await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: { browser: 'src/browser/main.ts', report: 'src/report.css' },
  outdir: 'dist/inline',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  metafile: true,
  plugins: [sharedCode],
  banner: {
    js:
      '/* Includes d3-zoom and its dependencies. Copyright 2010-2021 Mike Bostock, ISC and BSD licences. ' +
      'Includes fastest-levenshtein. Copyright 2020 Kasper Unn Weihe, MIT licence. */',
  },
});

const lacking = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
if (lacking.length > 0)
  throw new Error(`The page's script needs ${lacking.join(', ')}, which no browser has.`);
