import { noteLists } from './note-words.js';

const list = (description: string, words: string) => ({ description, words });

/** The single words that the rules go by. The option `words` adds to each list, under the same name. */
export const wordLists = {
  // Notes and forms
  ...noteLists,
  formDenials: list(
    'Answers that deny the label of a form: "fever: none", "fever (none)".',
    'no none nil absent negative neg denied denies never',
  ),
  afterFormDenials: list(
    'They may follow such an answer: "fever: none noted".',
    'noted reported seen known today',
  ),
  denialsAfterName: list(
    'They deny the name before them: "HIV negative".',
    'absent negative neg denied none free',
  ),
  statementStarts: list(
    'They start a new statement, and so end a denial that already has an object.',
    'i he she they we there is are was were has have had feels felt does did shows showed reveals revealed demonstrates',
  ),
  grades: list(
    'After a comma they start a finding of its own: "no fever, mild cough".',
    'mild mildly moderate severe slight slightly markedly partial some occasional ongoing persistent +',
  ),
  affirmations: list(
    'They take an item out of a denied list: "no fever, cough present".',
    'present persists yes',
  ),
  observed: list(
    'With these, the last item of a denied list stays in it: "no mass, nodule is seen".',
    `seen found present noted detected identified observed appreciated demonstrated evident reported visualized
    visualised visible elicited heard felt palpable experienced`,
  ),

  // The parts of a phrase
  conjunctions: list('They join the items of a list.', 'and or nor'),
  contrasts: list(
    'Where one ends a denial, it also parts two findings.',
    'but however although though with except just only ;',
  ),
  fillers: list(
    'They say nothing of what a phrase is about.',
    `a an any some i im ive me he she we they you it this that there am is are was were be been being have has had
    having do does did can could will would get got getting go goes going gone went feel feels feeling felt at all to
    for with and or as so very really just even still also much too pt patient patients seem seems experience
    experienced report reports reported noticed signs sign evidence history complaints finding yes`,
  ),
  modifiers: list(
    'They say how much, how often or how it began, and leave a complaint what it is.',
    `a very so really extremely severely terribly severe extreme intense terrible horrible awful bad serious major
    massive significant considerable profound unbearable excruciating debilitating mild mildly slight slightly minor
    moderate some somewhat bit quite constant constantly continuous continual persistent ongoing frequent
    frequently occasional occasionally intermittent sometimes often daily initial initially unusual unexplained worse
    worsening worsened i got get getting felt feel feels feeling experienced experiencing developed started both
    twice today`,
  ),
  auxiliaries: list('They go when a denial is taken off: "did not have any".', 'any do does did'),
  recoveries: list(
    'Denied or not, they tell of a complaint that there has been: "never stopped", "has subsided".',
    `stop stops stopped stopping end ends ending ended away subside subsided subsiding ease eased easing relief
    relieved better improve improved improving improvement heal healed healing resolved resolution`,
  ),
  wellness: list(
    'To deny one of these is to complain: "not feeling well".',
    'help helped helps control good well right normal normally properly enough able myself same anything anyone',
  ),

  praises: list(
    'They speak well of what stands beside them, unless that is a complaint: "sleeping well", "great energy".',
    `well fine good great excellent perfect perfectly fantastic wonderful normal normally ok okay healthy easily soundly
    better improved unaffected`,
  ),
  cures: list(
    'At the start of a phrase they tell of a benefit: "cured my migraine".',
    'cured cures relieved relieves helped helps fixed eliminated prevented prevents eased eases alleviated rid',
  ),

  // Lacks and directions
  firmDenials: list(
    'A denial with one of these never tells of a lack, as "no appetite" does.',
    'deny denies denied denying neg negative rule ruled excluded free unlikely evidence sign signs',
  ),
  absences: list("In a concept's name or example, they deny outright.", 'no not without absent absence'),
  lacks: list(
    'They say that something is missing or failing, in any inflection.',
    `no not never none nil without non cannot cant couldnt wont wouldnt dont doesnt didnt havent hasnt isnt wasnt
    unable inability incapacity lack loss lose lost absent absence zero little poor difficult difficulty trouble
    problem issue hard impaired impairment disturbed disturbance failure inadequate insufficient short disability
    deprivation`,
  ),
  up: list(
    'They say that something is high or rising.',
    `up high higher raised raise raises rise rises rising rose risen elevated elevation elevates increase increased
    increases increasing gain gained gaining gains spike spiked spikes soared climbing climbed skyrocketed fast faster
    rapid excess excessive`,
  ),
  down: list(
    'They say that something is low or falling.',
    `down low lower lowered lowering reduced reduction decrease decreased decreases decreasing drop dropped drops
    dropping fell fallen dip dipped dips plummeted loss lost lose losing slow slower slowed diminished`,
  ),
  changeVerbs: list(
    'After these, "up" and "down" tell of a change, as they do not in "throwing up".',
    'go goes going gone went is are was were been way shot crept creeping come came coming',
  ),
  places: list(
    'Before these, "lower" and the like are a place.',
    'back leg legs limb limbs abdomen abdominal extremity extremities body lip jaw stairs my the',
  ),

  // Names
  ordinaryWords: list(
    'Alone they name nothing, whatever a terminology lists, unless they are written as acronyms.',
    `a all am an and any are as at be but by can did do for had has he i if is it may me no not or out she so to was
    we who will`,
  ),
  genericWords: list(
    'They say what kind of thing a name is, and alone they name none.',
    'disease disorder syndrome deficiency abnormality condition symptom finding included other',
  ),
  orderWords: list(
    'With one of these in a name, its order is part of its meaning: "left to right shunt".',
    'to from than by after before without not no non or',
  ),
  lookalikes: list(
    'They share a stem or a root with a synonym, and have nothing to do with it.',
    `any cholesterol clinical continue continued continues enter initial initially interest interested interests later
    medical over system systems test tested testing tests tension`,
  ),
};

export type WordList = keyof typeof wordLists;
