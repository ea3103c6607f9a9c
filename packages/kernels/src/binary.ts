import { readFileSync } from 'node:fs';

export const pageBytes = 1 << 16;

export const mostThreads = 64;

/** Where a thread's megabyte of scratch memory starts. The calling thread is 0, and the page before holds constants. */
export function scratchOf(thread: number): number {
  return pageBytes + thread * (1 << 20);
}

/** The exports of assembly/index.ts. Addresses are byte offsets. */
export type Exports = Record<string, (...values: number[]) => number>;

let compiled: WebAssembly.Module | undefined;

export function compiledModule(): WebAssembly.Module {
  return (compiled ??= new WebAssembly.Module(
    readFileSync(new URL('../dist/kernels.wasm', import.meta.url)),
  ));
}

/** Its first page holds the module's constants. */
export function sharedMemory(pages: number): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
}

export function instantiate(memory: WebAssembly.Memory, module = compiledModule()): Exports {
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
}
