import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { matchPaths, type OptionPath, type Reference, type Results } from '@medvec/core';
import { startsWith } from './experiment/cross-checks.js';
import type { Experiment } from './experiment/load-experiment.js';
import { filesAt, hashFile, hashValue } from './hashing.js';

/** Hashes all that a part of the config depends on, so that a stored result is used only if none of it changed. */
export class Fingerprints {
  private readonly files = new Map<string, string>();

  constructor(
    private readonly experiment: Experiment,
    private readonly codeVersion: string,
    private readonly embeddingHash: (name: string) => Promise<string>,
    private readonly signal: AbortSignal,
  ) {}

  /** Of the options at `option`, what they refer to, medvec's code and anything `more`. */
  async of(option: OptionPath, ...more: unknown[]): Promise<string> {
    const { config, references } = this.experiment;
    const options = option.reduce<unknown>((value, step) => (value as Record<string, unknown>)[step], config);
    const referred = [];
    for (const reference of references) {
      if (startsWith(reference.option, option)) referred.push(hashValue(await this.describe(reference)));
    }
    return hashValue([this.codeVersion, option, options, referred.sort(), more]);
  }

  /** Every file that has been hashed. */
  inputs(): Results['inputs'] {
    return [...this.files].map(([path, sha256]) => ({
      path: relative(this.experiment.folder, path),
      sha256,
    }));
  }

  isInput(path: string): boolean {
    return this.files.has(path);
  }

  private async describe(reference: Reference): Promise<unknown> {
    if (reference.to === 'embedding') return [reference.name, await this.embeddingHash(reference.name)];
    if (reference.to === 'path') return this.contentsOf(matchPaths(reference.pattern).flatMap(filesAt));

    const { plugin, options, option } = reference;
    const { registry, references, folder } = this.experiment;
    const version = registry.versionOf(plugin);
    const namesNoFile = !references.some((other) => other.to === 'path' && startsWith(other.option, option));
    if (!version || plugin.volatile?.(options) || (plugin.kind === 'source' && namesNoFile))
      return randomUUID();
    // An author may have forgotten `format: path`.
    const unmarked = textsIn(options).flatMap((text) => [resolve(folder, text), resolve(text)]);
    return [version, await this.contentsOf(unmarked.filter(isFile))];
  }

  private async contentsOf(paths: string[]): Promise<[string, string][]> {
    for (const path of paths)
      if (!this.files.has(path)) this.files.set(path, await hashFile(path, this.signal));
    return [...new Set(paths)].map((path) => [path, this.files.get(path)!]);
  }
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
