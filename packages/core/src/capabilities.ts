import { InputError, type OptionPath } from './errors.js';
import type { Capabilities, ConceptSource } from './source.js';

/** The member by which each capability is known, and what a source without it cannot do. */
const marks: { [Name in keyof Capabilities]: [member: keyof Capabilities[Name], lack: string] } = {
  bags: [
    'corpus',
    'holds only counts, and no bags. Name a claims or text source that is read on this machine.',
  ],
  counts: ['graph', 'gives no counts of pairs.'],
  patients: ['events', "gives no patients' events. Name a claims source that is read on this machine."],
  names: ['labels', 'has no names for its concepts.'],
  sharing: [
    'interval',
    'does not tell patients apart, so its small cells cannot be found. Name a claims source.',
  ],
};

/** The same source, or an error that says what it lacks. `option` is the one that named it. */
export function requireCapability<
  Source extends ConceptSource & { name?: string },
  Name extends keyof Capabilities,
>(source: Source, capability: Name, option?: OptionPath): Source & Capabilities[Name] {
  const [member, lack] = marks[capability];
  if (source[member as keyof ConceptSource] !== undefined) return source as Source & Capabilities[Name];
  throw new InputError(`The source ${source.name === undefined ? '' : `"${source.name}" `}${lack}`, {
    option,
  });
}
