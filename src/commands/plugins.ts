import type { Plugin } from '@medvec/core';
import { Command, Help } from 'commander';
import { listOptions } from '../option-list.js';
import { registryWith } from '../registry-with.js';
import type { Terminal } from '../terminal/terminal.js';

export function pluginsCommand({ print }: Terminal): Command {
  return new Command('plugins')
    .description(
      'Lists the sources, trainers, evaluators and normalisers that "use" can name, with their options.',
    )
    .argument('[modules...]', 'plugin files or packages to list besides the built-in ones')
    .option('--json', 'print each plugin with its JSON Schema')
    .addHelpText('after', '\nExample:\n  medvec plugins ./my-evaluator.js')
    .action(async (modules: string[], { json }: { json?: boolean }) => {
      const plugins = (await registryWith(modules)).list();
      const listed = plugins.map(({ kind, name, description, options }) => ({
        kind,
        name,
        description,
        options,
      }));
      print(json ? JSON.stringify(listed, null, 2) : plugins.map(formatPlugin).join('\n\n'));
    });
}

function formatPlugin({ kind, name, description, options }: Plugin): string {
  const width = Math.min(process.stdout.columns || 100, 120);
  const paragraph = (text: string | undefined, indent: string) =>
    text ? [new Help().boxWrap(text, width - indent.length).replace(/^/gm, indent)] : [];
  const lines = listOptions({ ...options }).flatMap((option) => {
    const fallback =
      option.fallback && (option.fallback === 'required' ? '; required' : `; default ${option.fallback}`);
    return [`  ${option.name} (${option.type}${fallback})`, ...paragraph(option.description, '      ')];
  });
  return [`${kind} ${name}`, ...paragraph(description, '  '), ...lines].join('\n');
}
