import { hypothetical, negated, past, someoneElse, uncertain, type Effect } from '../context.js';
import { be, cannot, found, not, relatives } from './triggers.js';

/** In a pattern, `#kin` stands for any word of `kin`. */
export const wordClasses = {
  kin: `${relatives} grandson granddaughter twin girlfriend boyfriend neighbor neighbour classmate colleague caregiver
    carer stepmother stepfather sons daughters aunts uncles cousins moms dads wifes husbands grandmothers grandfathers
    mgm mgf pgm pgf`,
  whose: 'his her my their the a both patients pts',
  which: 'older younger elder adult maternal paternal',
  tells: `say says said state states stated report reports reported note notes noted notice notices noticed think thinks
    thought believe believes describe describes described mention mentions mentioned recall recalls endorse endorses
    endorsed witnessed observed observes found saw seen heard brings brought called calls confirms concerned worried
    worries asks asked present here`,
  month: `january february march april may june july august september october november december jan feb mar apr jun jul
    aug sep sept oct nov dec early late`,
  comma: ',',
};

const kin = '#kin';
const whose = '(#whose|) (#which|)';
const month = '(#month|)';
const ended = '(resolved|resolving|subsided|gone|gone away|cleared|settled|abated)';
const perhaps = '(possibly|probably|likely|presumably|perhaps|maybe)';
const might = '(may|might|could)';
const excluded = '(ruled out|excluded|discounted)';

/**
 * The triggers of notes alone. Each replaces one of the same words in the common table. `#year` and `#number` stand
 * for such a token, `#start` and `#end` for a mark or that end of the sentence, `_` for any word, and `…` for up to five words or commas.
 */
export const noteTriggers: [Partial<Effect>, string][] = [
  // What has ended did happen.
  [
    { closes: negated },
    `${ended}, (has|have|had|is|are|was|were) gone away, resolution of,
    no (response|effect|benefit|worsening|progression|treatment|medication|medications|cure) (to|on|in|of|for),
    ${not} (ease|eased|reduce|reduced|affect|affected|touch|respond|responded|responding|treat|treated|cure|prevent|
    worsen|worsened|change|changed|explain|mind|bothered|due to|because of|related to|caused by|compliant|adherent)`,
  ],
  [{ either: negated, closes: negated }, `(not|never) ${found}`],
  [
    { backward: negated, closes: negated },
    `(${cannot}|could not) be (${found}|palpated|confirmed|reproduced), ${be} not (shown|palpated|apparent|a feature),
    (came|come|comes) back (as|) negative, (returned|tested|proved|remains|remained) negative,
    (did not|didnt|never|has not|hasnt|have not) (happen|happened|develop|developed|recur|recurred|appear|occurred) #end,
    - ve #end, excluded #end, ${be} (lacking|disproved|disproven|refuted)`,
  ],
  [
    { forward: negated },
    `(${be} not|wasnt|werent) (found|noted|seen|observed|known|thought|felt) to (have|be), (lacks|lacking any|devoid of|lack of any|excludes|rules out|argues against|0 episodes of|ø),
    (${cannot}|failed to) (appreciate|elicit|palpate|detect|identify|demonstrate)`,
  ],

  [
    { forward: uncertain, closes: negated, isBrief: true },
    `(suspect|suspects|suspecting|query|consider|considering|presumptive|apparent|borderline for|+ / -),
    (question|possibility|suggestion|impression) of, ${perhaps} (due to|secondary to|related to|caused by|from|),
    ${might} (well|also|) (have|be|represent|reflect|indicate|suggest) (due to|secondary to|related to|caused by|from|),
    (${cannot}|could not|does not|do not) (rule out|exclude), (thought|believed|felt|appears|seems) to (be|have|represent),
    (unclear|uncertain|unsure|not sure|not clear|not certain) (if|whether), (equivocal|indeterminate) for`,
  ],
  // These leave a denial open: "no findings suggestive of pneumonia".
  [
    { forward: uncertain, isBrief: true },
    `(concern|concerns|concerning|suspicion|suspicious|worrisome) (for|of|about), suggestive (of|for), (suggests|suggesting|suggest)`,
  ],
  [{ forward: uncertain }, '(differential|differentials|ddx|possibilities)'],
  [
    { either: uncertain, isBrief: true },
    `(possible|probable|likely|suspected|presumed|questionable|doubtful|unconfirmed|?)`,
  ],
  [
    { backward: uncertain, closes: negated },
    `(${not}|${cannot}|could not) (be|been|) ${excluded}, (a|another) (possibility|consideration), ${might} be present,
    (in|on) the differential, (is|was|are|were) (being|) (considered|queried|in question|under investigation),
    (is|was|are|were) suggested, (${be} not|not yet) confirmed, (needs|remains|is|has yet) to be ${excluded}`,
  ],
  [{ forward: uncertain, backward: uncertain, isBrief: true }, '(versus|vs|vs .)'],
  [{}, `(as soon as|if|when|whenever) possible, no apparent`],

  [
    { forward: hypothetical, closes: negated },
    `(call|phone|notify|contact|seek|watch|look out|be alert|observe|monitor|screen|screened|evaluate|assess) … for,
    (return|come back|go) (to …|immediately|sooner|) (for|with) (any|new|worsening|increasing|increased|signs|persistent),
    (return|come back|go) to (the|) (er|ed|emergency …|hospital) for, (return|er|ed) precautions,
    (risk|risks) … (include|includes|including|such as), risks (of|for), (chance|danger) of, (may|can|could) include,
    (discussed|reviewed|explained|possible|potential|common) … (effects|complications),
    (may|can|could|might) (cause|lead to|result in|develop|experience|occur), (warned|cautioned),
    (in the event of|#start should), (would|will) (cause|lead to|develop)`,
  ],
  [
    { forward: hypothetical, closes: negated, isBrief: true },
    `(as|when|if) (needed|required|necessary) (for|), (prn|p . r . n .) (for|), to (prevent|avoid|reduce the risk of),
    (prevention|prophylaxis|protection|vaccine|vaccinated|vaccination|immunized|immunised) (of|for|against),
    (afraid|scared|fearful|frightened|fear|fears) (of|that) (getting|having|developing|a|an|he|she|i), (fears|feared),
    (worried|worries|worry|anxious) (about|that) (getting|having|developing|a|an|he|she|i),
    (tested|testing|test|monitored|monitoring|check|checked) for`,
  ],
  [
    { backward: hypothetical, isAdjacent: true },
    '(prophylaxis|ppx|prevention|precautions|screening|screen|risk|vaccine|vaccination|shot|booster)',
  ],
  [{ backward: hypothetical }, '(may|can|could|might) (occur|develop|result|follow) #end'],
  [
    { closes: hypothetical | uncertain },
    '(follow - up|follow up|followup|management|recheck|known|confirmed)',
  ],

  // An operation's scope ends with its name, since what follows is usually of today.
  [{ forward: past, isBrief: true }, '(status post|s / p)'],
  [
    { backward: past, opening: past },
    `(in|back in|during) ${month} #year, (at|at the) age (of|) #number, when (he|she|i) was (a child|young|little|#number),
    as (a|an) (child|kid|baby|infant|toddler|teenager|teen|adolescent), (in|during) (his|her|my|) (childhood|infancy|
    adolescence|youth|teens|college), (year|years|yrs|decade|decades|long) ago, (outgrown|outgrew),
    last (year|spring|summer|autumn|fall|winter), #year #end`,
  ],
  [
    {},
    `(since|until|from|by) ${month} #year, since (childhood|last year), (/|-|:|=) #year,
    #month #number (#comma|) #year, #number #month #year`,
  ],
  [{ closes: past }, '(started|began|starting|beginning|onset) (… ago|in (#month|) #year)'],

  [
    { forward: someoneElse, closes: past },
    `${kin}, (maternal|paternal|fam) (history|hx), (sick|household|close) (contact|contacts),
    (per|by|with|to|from) ${whose} ${kin} (#comma|) who (also|) (has|had|have|is|was|suffers|died)`,
  ],
  [
    { backward: someoneElse },
    `in ${whose} ${kin}, on (his|her|my|the) (mothers|fathers|maternal|paternal) side`,
  ],
  // A relative who only tells of the patient, or comes along, does not have what follows.
  [
    { closes: someoneElse },
    `(per|by|with|to|from) ${whose} ${kin}, ${kin} (has|have|had|is|are|was|were|) (#tells|at bedside),
    ${kin} _ (that|him|me|us|the patient|the child|the baby), (the|this) (child|baby|infant|boy|girl)`,
  ],
  [{ forward: negated, closes: someoneElse }, `${kin} (deny|denies|denied)`],
  [{ forward: someoneElse, closes: past }, `${kin} (was|were) (found|noted|thought) to have`],
];
