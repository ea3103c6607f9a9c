import { Command } from 'commander';
import { editorSchema } from '../editor-schema.js';
import { registryWith } from '../registry-with.js';
import type { Terminal } from '../terminal/terminal.js';

export function schemaCommand({ print }: Terminal): Command {
  return new Command('schema')
    .description('Prints the JSON Schema of experiment.yaml, with which an editor completes and checks it.')
    .argument('[modules...]', 'plugin files or packages to include')
    .addHelpText(
      'after',
      '\nExample:\n  medvec schema > experiment.schema.json\n\n' +
        'Then begin the experiment with:\n  # yaml-language-server: $schema=./experiment.schema.json',
    )
    .action(async (modules: string[]) =>
      print(JSON.stringify(editorSchema(await registryWith(modules)), null, 2)),
    );
}
