import type { Command } from 'commander';
import type { Terminal } from './terminal/terminal.js';

export interface ListedCommand {
  summary: string;
  alias?: string;
  load(): Promise<(terminal: Terminal) => Command>;
}

/** Enough for the help, so that only the command that runs need be loaded. */
export const commands: Record<string, ListedCommand> = {
  // Experiments
  init: {
    summary: 'draft an experiment for a folder or file of records',
    load: async () => (await import('./commands/init.js')).initCommand,
  },
  run: {
    summary: 'train and score what an experiment describes',
    load: async () => (await import('./commands/run.js')).runCommand,
  },
  check: {
    summary: 'check an experiment and its data, without training',
    load: async () => (await import('./commands/check.js')).checkCommand,
  },
  plan: {
    summary: 'list what a run would do, and what it would reuse',
    load: async () => (await import('./commands/plan.js')).planCommand,
  },
  events: {
    summary: "write a source's events as medvec read them",
    load: async () => (await import('./commands/events.js')).eventsCommand,
  },
  counts: {
    summary: 'write co-occurrence counts to share, with small cells suppressed',
    load: async () => (await import('./commands/counts.js')).countsCommand,
  },
  report: {
    summary: "draw a run's report again",
    load: async () => (await import('./commands/report.js')).reportCommand,
  },
  // Using what they made
  neighbours: {
    summary: "list a concept's nearest neighbours",
    load: async () => (await import('./commands/neighbours.js')).neighboursCommand,
  },
  related: {
    summary: 'list what goes with a concept in the records',
    load: async () => (await import('./commands/related.js')).relatedCommand,
  },
  analogy: {
    summary: 'answer "A is to B as C is to what?"',
    load: async () => (await import('./commands/analogy.js')).analogyCommand,
  },
  drift: {
    summary: 'list the concepts whose neighbours differ most between two embeddings',
    load: async () => (await import('./commands/drift.js')).driftCommand,
  },
  expand: {
    summary: 'grow a few codes into a code list',
    load: async () => (await import('./commands/expand.js')).expandCommand,
  },
  carry: {
    summary: 'carry a code list between ICD-9 and ICD-10',
    load: async () => (await import('./commands/carry.js')).carryCommand,
  },
  patients: {
    summary: 'write a vector for each patient',
    load: async () => (await import('./commands/patients.js')).patientsCommand,
  },
  similar: {
    summary: 'find the patients most like one',
    load: async () => (await import('./commands/similar.js')).similarCommand,
  },
  export: {
    summary: 'write vectors for other tools',
    load: async () => (await import('./commands/export.js')).exportCommand,
  },
  normalise: {
    summary: "map patients' own words to concepts",
    alias: 'normalize',
    load: async () => (await import('./commands/normalise.js')).normaliseCommand,
  },
  annotate: {
    summary: 'find the concepts that notes or articles name',
    load: async () => (await import('./commands/annotate.js')).annotateCommand,
  },
  // For trying and extending medvec
  simulate: {
    summary: 'write simulated claims to try medvec on',
    load: async () => (await import('./commands/simulate.js')).simulateCommand,
  },
  plugins: {
    summary: 'list the plugins and their options',
    load: async () => (await import('./commands/plugins.js')).pluginsCommand,
  },
  schema: {
    summary: 'print the JSON Schema of experiment.yaml',
    load: async () => (await import('./commands/schema.js')).schemaCommand,
  },
};
