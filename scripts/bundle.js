// Makes dist/, which is all that is published, from what the compiler wrote. The workspaces are on no registry, so
// it must name none of them. Bundling also spares each command the loading of a thousand modules.
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { copyDeclarations } from './bundle/declarations.js';
import { noticesOf } from './bundle/notices.js';

process.chdir(join(import.meta.dirname, '..'));
const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Dependencies that our types refer to, but whose many modules are slow to load. */
const alsoBundled = ['ajv', 'typebox', 'yaml'];

const published = globSync(['index.ts', 'testing.ts', 'plugin/*.ts', '!**/*.test.ts'], { cwd: 'src' }).map(
  (file) => file.replace(/ts$/, 'js'),
);
const entries = [
  ...[...published, 'cli.js'].map((file) => [`build/${file}`, file]),
  ...globSync('packages/*/dist/*worker.js').map((file) => [file, basename(file)]),
];

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: entries.map(([from, to]) => ({ in: from, out: to.replace(/\.js$/, '') })),
  // Chunks stay at the top, where `../dist/NAME` finds a worker or a kernel as it does in a workspace.
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter(
    (name) => !alsoBundled.includes(name),
  ),
  // For the CommonJS libraries, which require Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  metafile: true,
});
for (const file of globSync(['packages/*/dist/*.wasm', 'packages/*/dist/inline/*']))
  cpSync(file, file.replace(/^packages\/[^/]+\//, ''));

// A stage is reused only while this is the same.
const hash = createHash('sha256');
for (const file of readdirSync('dist', { recursive: true })
  .filter((name) => /\.\w+$/.test(name))
  .sort())
  hash.update(readFileSync(join('dist', file)));
writeFileSync('dist/code-version.txt', hash.digest('hex'));

writeFileSync('dist/THIRD-PARTY-NOTICES.md', noticesOf(Object.keys(metafile.inputs)));
copyDeclarations(published, Object.keys(dependencies));
