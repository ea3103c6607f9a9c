import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type OptionPath, type Reference } from '@medvec/core';
import { startsWith } from './experiment/cross-checks.js';
import type { Experiment } from './experiment/load-experiment.js';
import { hashValue } from './hashing.js';
import type { Inputs } from './inputs.js';

/** Hashes all that a part of the config depends on, so that a stored result is used only if none of it changed. */
export class Fingerprints {
  constructor(
    private readonly experiment: Experiment,
    private readonly codeVersion: string,
    private readonly embeddingHash: (name: string) => Promise<string>,
    private readonly inputs: Inputs,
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

  private async describe(reference: Reference): Promise<unknown> {
    if (reference.to === 'embedding') return [reference.name, await this.embeddingHash(reference.name)];
    if (reference.to === 'path') return this.inputs.read(reference);

    const { plugin, options, option } = reference;
    const { registry, references, folder } = this.experiment;
    const version = registry.versionOf(plugin);
    const namesNoFile = !references.some((other) => other.to === 'path' && startsWith(other.option, option));
    if (!version || plugin.volatile?.(options) || (plugin.kind === 'source' && namesNoFile))
      return randomUUID();
    // An author may have forgotten `format: path`.
    const marked = references.flatMap((other) => (other.to === 'path' ? other.pattern : []));
    const unmarked = [];
    for (const spelling of textsIn(options).filter((text) => !marked.includes(text))) {
      for (const pattern of [resolve(folder, spelling), resolve(spelling)].filter(isFile))
        unmarked.push(await this.inputs.read({ pattern, spelling }));
    }
    return [version, unmarked];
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
