import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';

const { dirname, join, relative } = posix;
const imported = /(?<=\bfrom |\bimport\(|^import )(['"])([^'"\n]+)\1/gm;

const placeOf = (file) =>
  file.replace(/^build\//, 'dist/').replace(/^packages\/([^/]+)\/dist\//, 'dist/packages/$1/');

/** Copies the types that the entries reach into dist/, where a workspace is found by its path and not its name. */
export function copyDeclarations(entries, dependencies) {
  const modules = new Set(entries.map((file) => `build/${file}`));
  for (const module of modules) {
    const declarations = module.replace(/\.js$/, '.d.ts');
    const text = readFileSync(declarations, 'utf8').replace(imported, (quoted, _, name) => {
      const [, workspace, subpath = 'index'] = /^@medvec\/([^/]+)(?:\/(.+))?/.exec(name) ?? [];
      if (!workspace && !name.startsWith('.')) {
        if (name.startsWith('node:') || dependencies.includes(name)) return quoted;
        throw new Error(`${declarations} is published, so ${name} must be among the dependencies.`);
      }
      const target = workspace ? `packages/${workspace}/dist/${subpath}.js` : join(dirname(module), name);
      modules.add(target);
      return `'${relative(dirname(placeOf(module)), placeOf(target)).replace(/^(?!\.)/, './')}'`;
    });
    mkdirSync(dirname(placeOf(declarations)), { recursive: true });
    writeFileSync(placeOf(declarations), text);
  }
}
