// Bundles the script and the styles that go inside each report.
import { build } from 'esbuild';

await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: { browser: 'src/browser/main.ts', report: 'src/report.css' },
  outdir: 'dist/inline',
  bundle: true,
  minify: true,
  target: 'es2022',
  banner: {
    js: '/* Includes d3-zoom and its dependencies. Copyright 2010-2021 Mike Bostock, ISC and BSD licences. */',
  },
});
