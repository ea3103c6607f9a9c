// Compiles assembly/ to dist/kernels.wasm, unless that is already newer than every source.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const here = (path) => join(import.meta.dirname, path);
const modified = (path) => statSync(here(path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

const sources = ['build.js', ...readdirSync(here('assembly')).map((name) => join('assembly', name))];

/** V8 optimises a function only between calls to it, so an exported inner loop must stay a function of its own. */
class KeepExportsApart {
  afterCompile(module) {
    const { binaryen } = this;
    for (let index = 0; index < module.getNumExports(); index++) {
      binaryen.setPassArgument('no-inline', binaryen.getExportInfo(module.getExportByIndex(index)).value);
      module.runPasses(['no-inline']);
    }
  }
}

if (sources.some((source) => modified(source) >= modified('dist/kernels.wasm'))) {
  const { main } = await import('assemblyscript/asc');
  // Relaxed SIMD stays off: its results differ between processors. --debug only keeps the names, for profiles.
  const flags = `-O3 --debug --noAssert --runtime stub --use abort= --disableWarning 112 --enable simd,threads
    --importMemory --sharedMemory --noExportMemory --initialMemory 1 --maximumMemory 65536`;
  const { error } = await main(
    ['assembly/index.ts', '--baseDir', here('.'), '--outFile', 'dist/kernels.wasm', ...flags.split(/\s+/)],
    { stderr: process.stderr, transforms: [KeepExportsApart] },
  );
  if (error) throw error;
}
