import { everything, hypothetical, negated, past, someoneElse, type Effect } from '../context.js';
import { wordLists } from './words.js';

export const relatives = `mother father mom mum dad parent parents sister sisters brother brothers sibling siblings son
  daughter aunt uncle cousin niece nephew grandmother grandfather grandparent grandparents grandma grandpa wife husband
  partner spouse friend roommate coworker relative relatives mothers fathers`;
const relative = `(${relatives.split(/\s+/).join('|')})`;
export const not = '(not|never|didnt|doesnt|dont|hasnt|havent|hadnt|isnt|wasnt|arent|werent)';
export const cannot = '(cannot|cant|can not|couldnt|could not|unable to)';
export const found = `(${wordLists.observed.words.trim().split(/\s+/).join('|')})`;
export const be = '(is|are|was|were|been)';

/** Patterns, with commas between them. `(a|b)` stands for either. The longest that fits is the one that counts. */
export const triggers: [Partial<Effect>, string][] = [
  [
    { forward: negated },
    `(no|nor|neither|without|w / o|nil|zero|deny|denies|denied|denying), ${not}, no longer, none of, (free|clear) of,
    (negative|neg|- ve|unremarkable) for, absence of, ruled out for, (rules|ruled) (her|him) out for,
    (fails|failed) to (show|reveal|demonstrate|find|detect|identify), resolution of, rather than,
    not (seen|found|detected|identified) (any|a|an), ${not} (associated|consistent|compatible|diagnosed|present) with,
    ${cannot} (see|find|detect|feel|hear|notice|identify|appreciate|recall) any`,
  ],
  [
    { backward: negated, closes: negated },
    `(${be} (not|never|no longer)|not been|isnt|wasnt|arent|werent) ${found}, (did not|didnt|never) (occur|occurred),
    not (seen|found|present|detected|identified), ${be} (negative|absent|denied|excluded),
    ${be} ruled out, unlikely, (resolved|subsided), (has|have|had|is|are|was|were) gone away`,
  ],
  [{ forward: negated, backward: negated }, 'ruled out'],
  // These look like denials, and are not.
  [
    { closes: negated },
    `not (only|just|necessarily|certain|sure|clear|known), no (change|changes|increase|decrease|improvement|relief|
    reduction|doubt|better|worse|matter|wonder) (in|of|from|to|), no (significant|interval) change (in|of),
    without difficulty, gram negative, (for|with) no (apparent|obvious|good|) reason, whether or not,
    (${not}|${cannot}) (be|been|yet|yet been|) (ruled out|excluded|rule out|exclude|resolved|subsided|gone away),
    ${not} (help|helped|helping|relieve|relieved|improve|improved|improving|stop|stopped|tolerate|control|
    controlled|take|taking), (partially|partly|nearly|almost|mostly) resolved, ${cannot}`,
  ],
  [
    { forward: past },
    `(history|hx|h / o|pmh|pmhx|previous|previously|prior|former|formerly|status post|s / p|remote|childhood),
    past (medical|surgical|history), (medical|surgical|psychiatric|past|pmh) history (:|), used to, in the past (he|she|i)`,
  ],
  [
    { backward: past },
    `in the past, (years|year|months|yrs) ago, as a (child|teenager), in childhood, last year`,
  ],
  [
    { closes: past },
    `history of (the|) (present|presenting|current) (illness|complaint), history and (physical|examination),
    (hour|hours|day|days|week|weeks|month|months|natural|social|clinical) history, history :, prior to,
    in the past (few|several|two|three|24|48|) (hours|day|days|week|weeks|month|months),
    (now|recent|recently|today|currently|presents|presented|presenting|complains|complaining|admitted|comes)`,
  ],
  [
    { forward: hypothetical, closes: negated },
    `(if|unless|in case of|should (he|she|they|you|there|the patient)), (rule out|r / o|risk (of|for)),
    (return|call|call also|watch|monitor|screening|screen|evaluate|prophylaxis) for, to prevent`,
  ],
  [
    { forward: someoneElse, closes: past },
    `${relative}, family (history|hx|member|members), family history :, (fh|fhx), family (medical|h / o)`,
  ],
  [
    { backward: someoneElse },
    `in (his|her|my|their|a|the|both|) (maternal|paternal|) ${relative}, runs in (the|his|her|my) family`,
  ],
  // A relative who only tells of the patient, or comes along.
  [
    { closes: someoneElse },
    `(per|by|with|to) (his|her|my|the|) ${relative}, relative (risk|to), (patient|pt|patients|personal),
    ${relative} (says|said|states|stated|reports|reported|notes|noted|noticed|thinks|found|saw|brought|called)`,
  ],
  [{ forward: negated, closes: someoneElse }, `${relative} (denies|denied)`],
  [{ closes: someoneElse | negated }, 'and (he|she|i)'],
  // "For" and "with" close a denial, but not in these.
  [
    {},
    '(evidence|concern|concerning|suspicion|suspicious|suggestive|worrisome|criteria|significant|diagnostic) for',
  ],
  [{}, '(problem|problems|issue|issues|trouble|difficulty|difficulties) with'],
  [{ closes: everything }, '(but|however|although|though|whereas|nevertheless|otherwise|;)'],
  [
    { closes: negated },
    `(except|apart from|aside from|besides|despite|yet|still|which|who|whose|because|since|while|when|until|
    after|with|for|so|therefore|just|only|positive for|due to|secondary to|cause (of|for)|source (of|for)|
    (etiology|aetiology|reason|explanation) (of|for)|admits|endorses|reports|complains|presents|presented|c / o)`,
  ],
];
