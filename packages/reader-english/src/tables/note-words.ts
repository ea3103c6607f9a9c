const list = (description: string, words: string) => ({ description, words });

/** The lists of words that only notes need. */
export const noteLists = {
  sections: list(
    'A heading that is made of these is a section of a note: it is no mention, and needs no colon.',
    `cc hpi pmh pmhx psh pshx fh fhx fmh sh shx ros pe vs id ap a p dx ddx hx h o rx tx and of the for to on at chief
    complaint complaints history histories present presenting current illness illnesses past prior previous medical med
    surgical surgeries psychiatric obstetric birth developmental family fam social interval review system systems
    physical exam examination vital vitals signs allergy allergies medication medications meds home immunizations
    lab labs laboratory data results imaging studies investigations findings impression assessment plan plans
    recommendations diagnosis diagnoses differential problem problems list active hospital course admission discharge
    instructions disposition follow up subjective objective summary conclusion conclusions background procedure
    procedures indication indications reason visit referral return precautions warning risks pertinent negatives
    positives general appearance comments goals methods method design setting aim aims purpose discussion note`,
  ),
  bodySystems: list(
    'Short headings for a part of the body, which are no mention before a colon: "MS:".',
    'cv cvs gi gu ms msk ent heent ext neuro resp abd psych',
  ),
  familySections: list("In a heading, they make its section someone else's.", 'family fam fh fhx fmh'),
  pastSections: list(
    'In a heading, they make its section past.',
    'past prior previous pmh pmhx psh pshx surgeries',
  ),
  supposedSections: list('In a heading, they make its section hypothetical.', 'precautions warning risks'),
  uncertainSections: list('In a heading, they make its section uncertain.', 'differential ddx'),
  negatedSections: list('In a heading, they deny its section.', 'negatives'),
  patientWords: list(
    'A sentence that starts with one of these is about the patient, under any heading.',
    'patient pt he she i',
  ),
  definites: list(
    'What follows one of these is taken to exist, so a denial is of something else: "without food her nausea returns".',
    'the his her my their your',
  ),
  havings: list(
    'After these, even what is definite is denied: "never had the flu", "no sign of the mass".',
    `have has had having get got gotten catch caught develop developed experience experienced experiencing see show
    shows showed reveal reveals revealed demonstrate demonstrates demonstrated find identify detect feel notice noticed
    report evidence sign signs recurrence return episode episodes any none deny denies denied denying nor or`,
  ),
  prepositions: list(
    'Before one of these, a word such as "suspected" has ended its item, and speaks of what came before it.',
    'at by for with during given based because but from after since today here now however although as so',
  ),
  institutions: list(
    'Before one of these, a name says what it is for and not what the patient has: "the pain clinic".',
    `clinic clinics unit ward team service center centre specialist nurse program programme society association
    foundation scale questionnaire inventory protocol pathway`,
  ),
  idioms: list(
    'Two or three words, joined by `_`, in which a name of one word has its everyday sense.',
    `last_fall next_fall this_fall every_fall early_fall late_fall in_the_fall fall_semester fall_term fall_asleep
    falls_asleep falling_asleep fall_within falls_within fall_under falls_under fall_into falls_into
    st_depression segment_depression stroke_volume heat_shock shock_wave cold_water cold_weather cold_air
    cold_compress cold_drinks hearing_aids walking_aids visual_aids to_strain`,
  ),
  measurings: list(
    'Beside one of these, an acronym is a test and not a disorder: "repeat PSA", "PSA level".',
    `check checked recheck rechecked repeat repeated order ordered draw drawn measure measured obtain obtained serum
    level levels titer titre value pending elevated`,
  ),
  qualifiers: list(
    'They say on which side, how much or how it looks, and are left out when a clause is ranked.',
    `left right l r lt rt bilateral bilaterally bl both side sided mild mildly slight slightly somewhat some subtle
    moderate moderately very minimal minimally quite relatively marked markedly significant significantly notable
    notably obvious grossly overall appear appears appearing appearance appeared noted note seen present observed also
    well is are was were be been has have had there a an any he she i we they it patient pt feel feels felt feeling
    reports reported complains`,
  ),
  normalWords: list(
    'A clause with one of these tells of nothing wrong, and is not ranked.',
    `non none normal normally intact unremarkable typical appropriate appropriately symmetric symmetrical symmetrically good
    clear regular wnl deferred examined assessed assess visualize visualized evaluate evaluated measure obscured`,
  ),
  clauseEnds: list(
    'They part the clauses of a note, as marks and conjunctions do.',
    'with but which that while however although though because due as',
  ),
};
