import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { resolve } from 'import-meta-resolve';

// Wider than a parser would be: a string that only looks like an import costs no more than a needless hash.
const imported = /\b(?:from|import|require)\s*\(?\s*['"`]([^'"`\n]+)['"`]/g;
const besideModule = /['"`]([\w./ -]+)['"`]\s*,\s*import\.meta\.url/g;

/** A hash of a module, of all that it imports however indirectly, and of files that it finds beside itself. */
export function codeVersion(entry: string, isFollowed: (specifier: string) => boolean): string {
  const hash = createHash('sha256');
  const modules = new Set([entry]);
  for (const url of modules) {
    const content = readFileSync(new URL(url));
    hash.update(content);
    if (!/\.[cm]?[jt]s$/.test(url)) continue;
    const text = content.toString();
    const found = [
      ...[...text.matchAll(imported)]
        .filter(([, name]) => isFollowed(name))
        .map(([, name]) => locateModule(name, url)),
      ...[...text.matchAll(besideModule)].map(([, path]) => new URL(path, url).href),
    ];
    for (const next of found) if (next && isFile(next)) modules.add(next);
  }
  return hash.digest('hex');
}

/** Where `import` would find a module, or else `require`, which also tries endings and folders. */
export function locateModule(specifier: string, parent: string): string | undefined {
  const ways = [
    () => resolve(specifier, parent),
    () => pathToFileURL(createRequire(parent).resolve(specifier)).href,
  ];
  for (const way of ways) {
    try {
      const url = way();
      if (isFile(url)) return url;
    } catch {
      continue;
    }
  }
  return undefined;
}

function isFile(url: string): boolean {
  return (
    url.startsWith('file:') && (statSync(fileURLToPath(url), { throwIfNoEntry: false })?.isFile() ?? false)
  );
}
