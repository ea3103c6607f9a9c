/**
 * Everyday and clinical English for the same thing, a group a line, and named by its first entry. An entry that
 * ends in a hyphen is a Greek or Latin root. One that stands in several groups means them all: a headache is head
 * and pain. Spelling is American, since British spelling is folded into it. The list is model-written.
 */
export const synonyms = `
head, cephal-, headache, migraine
skull, cranium, cranial, crani-, calvaria, calvarial, calvarium
brain, cerebrum, cerebral, cerebr-, encephal-, intracranial
face, facial, facies
forehead, frontal, metopic
eye, ocular, ocul-, ophthalm-, optic, eyeball, globe
eyelid, lid, palpebral, blephar-
eyebrow, brow, supraorbital
eyelash, lash
socket, orbit, orbital
pupil, pupillary
cornea, corneal
retina, retinal, retin-
vision, visual, sight, eyesight, see, seeing, opia-, opsia-, blind, blindness
ear, aural, auricle, auricular, pinna, pinnae, ot-, earache
hearing, hear, auditory, acusis-, deaf, deafness
nose, nasal, nas-, rhin-, nosebleed, epistaxis
nostril, naris, nares, nasi
smell, olfactory, odor, osmia-
taste, gustatory, geusia-
mouth, oral, stomat-, stomia-, buccal, xerostomia, cottonmouth
lip, labial, cheil-, vermilion
tongue, lingual, gloss-
tooth, teeth, dental, dentition, odont-, dont-, toothache
gum, gingiva, gingival, gingiv-
palate, palatal, palat-, roof of mouth, roof of the mouth
jaw, gnath-, mandible, mandibular, maxilla, maxillary, jawbone
lower, mandible, mandibular, inferior, bottom
upper, maxilla, maxillary, superior, top
cheek, malar, zygoma, zygomatic, cheekbone
throat, pharynx, pharyngeal, pharyng-
larynx, laryngeal, laryng-, voice box
voice, vocal, phon-, hoarse
windpipe, trachea, tracheal, trache-
esophagus, esophageal, esophag-, gullet
neck, cervical, nuchal, cervic-
chest, thorax, thoracic, thorac-, pectus, pectoral
breast, mammary, mamm-, mast-
rib, costal, cost-
breastbone, sternum, sternal
collarbone, clavicle, clavicular
scapula, scapular, scapulae, shoulder blade
lung, pulmonary, pulmon-, pneum-, pneumon-
breath, breathe, breathing, respiration, respiratory, pnea-, breathless, breathlessness, winded
heart, cardiac, cardi-, coronary, heartbeat, palpitation
beat, rhythm, pulse, heartbeat, rate, rrhythm-, palpitation, pounding, flutter
vessel, vascular, vascul-, vasculature, angi-, vas-
artery, arterial, arteri-
vein, venous, phleb-
blood, hem-, hemat-, emia-, emic-, serum, plasma, circulating, bloody
bleed, bleeding, bled, hemorrhage, rrhag-, nosebleed, epistaxis
clot, thrombus, thrombosis, thromb-, coagulation, embolism
platelet, thrombocyte, thrombocyt-
bruise, contusion, ecchymosis, hematoma
stomach, gastric, gastr-, stomachache
abdomen, abdominal, abdomin-, belly, stomach, stomachache, bellyache
bowel, intestine, intestinal, gut, enter-, gastrointestinal, digestive
colon, colonic, colorectal, col-
rectum, rectal, rect-, proct-, colorectal
anus, anal, ani
stool, feces, fecal, poop, poo, bowel movement, defecation
liver, hepatic, hepat-
bile, biliary, chol-, chole-, gall
gallbladder, gall bladder, cholecyst-
spleen, splenic, splen-
pancreas, pancreatic, pancreat-
kidney, renal, nephr-
urine, urinary, urinate, urination, pee, peeing, micturition, uria-, uresis-, void
bladder, vesical, vesic-
womb, uterus, uterine, hyster-
ovary, ovarian, oophor-
testis, testes, testicle, testicular, orchid-
penis, penile, phallus
vagina, vaginal, vagin-
prostate, prostatic, prostat-
genital, genitalia, genit-
period, menstrual, menstruation, menses, men-, menorrhea-
pregnancy, pregnant, gestation, gestational
navel, umbilicus, umbilical, belly button, omphal-
groin, inguinal
buttock, gluteal, butt
back, dorsal, lumbar, backache, lumbago
spine, spinal, vertebra, vertebrae, vertebral, spondyl-, backbone
tailbone, coccyx, coccygeal
pelvis, pelvic
hip, coxa, cox-
limb, extremity, melia-, melic-
arm, brachial, upper limb, upper extremity, humerus, humeral
leg, lower limb, lower extremity
forearm, radius, radial, ulna, ulnar
elbow, cubital, cubitus
wrist, carpal, carpus
hand, manual, metacarpal, palm, palmar
finger, digit, digital, dactyl-, pinky, pinkie, fingernail, fingertip
thumb, pollex
toe, hallux, halluces, toenail
1st, first, hallux, halluces, big toe, great toe
2nd, second, index
3rd, third
4th, fourth
5th, fifth, pinky, pinkie, little finger, little toe
toe, big toe, great toe, little toe
finger, little finger
thigh, femur, femoral, thighbone
knee, genu, patella, patellar, kneecap
shin, tibia, tibial, shinbone
calf, calves, fibula, fibular
ankle, tarsal, talus
foot, feet, pedal, pes, metatarsal, sole, plantar, talipes, clubfoot
heel, calcaneus, calcaneal
bone, bony, osseous, oste-, ost-, skeletal, skeleton, phalanx, phalanges, phalangeal, phalang-, metacarpal, metatarsal, thighbone, shinbone
epiphysis, epiphyses, epiphyseal
metaphysis, metaphyses, metaphyseal
shaft, diaphysis, diaphyses, diaphyseal
joint, articular, arthr-, interphalangeal
cartilage, cartilaginous, chondr-
tendon, tendin-, tendon-
muscle, muscular, muscul-, my-, musculature
tone, tonia-, tonic-, tonicity
nerve, neural, neur-, nervous system, neurologic, neurological
skin, cutaneous, derm-, dermat-, cutis
hair, trich-, alopecia, bald, baldness, hirsutism, hairy
nail, ungual, onych-, fingernail, toenail
sweat, perspiration, perspire, hidr-, diaphoresis, sweaty
saliva, salivary, salivation, sial-, drool, spit
tear, lacrimal, lacrimation
fat, fatty, lipid, adipose, lip-, lipid-, steat-
sugar, glucose, glyc-, glycos-
salt, sodium, natr-
potassium, kal-
calcium, calc-
phosphate, phosphat-
magnesium, magnes-
protein, protein-
oxygen, ox-
cell, cyt-, cellular
gland, aden-, glandular
lymph, lymphatic, lymph-
stone, calculus, calculi, lith-, lithiasis-
water, fluid, hydr-
body, generalized, general, systemic, all over, everywhere, whole
pain, painful, ache, achy, achey, aching, hurt, sore, soreness, tender, tenderness, alg-, odyn-, dyn-, headache, backache, earache, toothache, stomachache, bellyache, lumbago, agony
cramp, spasm, spasm-, charley horse, crampy
stiff, stiffness, rigid, rigidity, tight, tightness
twitch, jerk, fasciculation, myoclonus, tic
tremor, shake, shaking, shaky, shakiness, shakey, tremble, quiver
seizure, convulsion, epilepsy, epileptic
weak, weakness, asthen-, paresis-, feeble
paralysis, paralyzed, palsy, pleg-
tired, tiredness, fatigue, exhaustion, exhausted, weary, worn out, wiped out, drained, lethargy, lethargic, sluggish
energy, stamina, vigor
sleepy, sleepiness, drowsy, drowsiness, somnolence, somnolent, groggy, grogginess, sedated, sedation
sleep, slept, asleep, somn-, insomnia, sleepless, sleeplessness, nap
wake, waking, woke, awake, awakening
dream, nightmare
night, nocturnal, noct-, nighttime, nyct-
dizzy, dizziness, giddy, giddiness, lightheaded, lightheadedness, light headed, vertigo, woozy, spinning
faint, syncope, pass out, black out, blackout, collapse
balance, unsteady, equilibrium, wobbly, imbalance
coordination, clumsy, clumsiness, ataxia, incoordination
numb, numbness, hypesthesia, anesthesia
tingle, tingling, tingly, paresthesia, pins and needles, prickling
feeling, feel, felt, sensation, sensory, esthes-
shock, zap, jolt, electric, electrical
itch, itchy, itchiness, pruritus, pruritic
rash, eruption, exanthem
hives, urticaria, welt, wheal
acne, pimple, zit, breakout
blister, bulla, bullae, bullous, vesicle
spot, macule, patch, blotch
mole, nevus, nevi
red, redness, erythema, erythematous, erythr-, flush
white, leuk-, leuc-
yellow, jaundice, icterus, xanth-
blue, cyan-, bluish
pale, pallor
color, pigment, pigmentation, pigment-, discoloration, chrom-
dry, dryness, xer-, xerostomia, parched, cottonmouth
swelling, swollen, swell, edema, edema-, puffy, puffiness
lump, mass, nodule, bump
inflammation, inflamed, inflammatory, itis-, itides-
infection, infected, infectious
tumor, neoplasm, neoplasia, neoplastic, cancer, carcinoma, carcinom-, malignancy, oma-
cancer, carcinoma, carcinom-, malignancy, malignant, cancerous
nausea, nauseous, nauseated, queasy, queasiness, sick to my stomach, sick to stomach
vomit, emesis, emesis-, throw up, threw up, puke, retch
diarrhea, loose stool, loose bowel, the runs
gas, gassy, flatulence, flatus, wind, fart
bloat, bloating, distension, distention, distended
burp, belch, eructation
indigestion, dyspepsia, upset stomach, stomach upset
heartburn, reflux, pyrosis
swallow, phag-, deglutition
appetite, hunger, hungry, orexia-, ravenous
eat, eating, ate, food, feeding, overeating
thirst, thirsty, dips-
weight, pound, kg, kilo, overweight, underweight
obese, obesity, overweight
fever, pyrexia, febrile, feverish
temperature, therm-
hot, heat, warm, overheated
cold, chill, chilly, shiver, freezing
flash, flush
ringing, tinnitus, buzzing
blur, blurry, blurred, blurriness, fuzzy
double, dipl-
runny, discharge, rrhea-, drainage
stuffy, congestion, congested
phlegm, sputum, mucus
speech, speak, talk, phas-, lalia-
walk, gait, ambulation
movement, move, motion, mobility, motor, kines-, motility
memory, remember, recall, forget, forgot, forgetful, forgetfulness, amnesia
concentrate, concentration, focus, attention, distracted, unfocused
think, thought, cognitive, cognition, mental, mind, intellectual
fog, foggy, fogginess, hazy, haze, cloudy, spacey, spaced out, dazed
confused, confusion, disoriented, disorientation, muddled
anxiety, anxious, nervous, nervousness, worry, worried, on edge, uneasy, apprehensive
fear, afraid, scared, frightened, terrified, phob-, dread
restless, restlessness, jittery, jitters, jitteriness, fidgety, antsy, akathisia, jumpy
irritable, irritability, cranky, grumpy, annoyed, snappy, impatient, short tempered
anger, angry, rage, mad, furious, temper
aggression, aggressive, violent, violence, hostile, hostility
depression, depressed, depressive, sad, sadness, unhappy, miserable, gloomy
cry, crying, tearful, weep, weepy, sob
mood, moody, moodiness, emotion, emotional, affect, emotionless
swing, labile, lability, fluctuation, unstable, instability, roller coaster
apathy, apathetic, indifferent, indifference, not care, uncaring
flat, blunted, blunt, emotionless, zombie
motivation, unmotivated, ambition, initiative, lazy
pleasure, enjoy, enjoyment, joy, anhedonia
euphoria, euphoric, elated, elation
mania, manic, hypomania, hypomanic
suicide, suicidal, kill myself, killing myself, want to die
detached, detachment, disconnected, unreal, depersonalization, derealization, dissociation
paranoia, paranoid, suspicious
sex, sexual, intercourse, libido, sex drive
desire, libido, sex drive, urge, craving
orgasm, climax, anorgasmia, orgasmic
erection, erectile, impotence, impotent
behavior, behavioral, conduct
death, die, dying, fatal, lethal
injury, trauma, damage, wound
fracture, broken
rupture, torn, burst
removal, excision, resection, ectomy-
increase, increased, elevated, elevation, raised, rise, high, higher, excess, excessive, too much, more, gain, put on, hyper-, overactive, heightened, overeating, overweight, hirsutism
decrease, decreased, reduced, reduction, low, lowered, diminished, less, drop, hypo-, hyp-, penia-, olig-, underactive, decline, loss, lose, lost, poor, underweight
not, no, without, lack, absent, absence, missing, none, never, zero, unable, inability, loss, lose, lost, aplasia, aplastic, agenesis, failure, non-, an-, insomnia, sleepless, sleeplessness, emotionless, anorgasmia, anhedonia, unmotivated, unfocused, alopecia, bald, baldness, blind, blindness, deaf, deafness
deficiency, deficient, deficit, insufficiency, insufficient, inadequate
difficulty, difficult, trouble, problem, hard to, hard time, impaired, impairment, unable, inability, dys-, issue, struggle, dysfunction, disturbance, disturbed
abnormal, abnormality, anomaly, anomalous, malformation, malformed, deformity, deformed, defect, unusual, strange, weird, odd, bizarre, atypical, dysplasia, dysplastic, misshapen
shape, shaped, morphology, form, structure, misshapen
disease, disorder, illness, condition, syndrome, path-, sickness
small, little, tiny, micr-, hypoplasia, hypoplastic, underdeveloped, underdevelopment, undergrowth
large, big, enlarged, enlargement, huge, giant, macr-, megal-, mega-, hypertrophy, hypertrophic, hyperplasia, hyperplastic, overgrowth
short, shortened, shortening, shortness, brachy-
long, elongated, prolonged, dolich-
wide, broad, widened, broadening, dilated, dilation, dilatation, ectasia-, ectasis-
narrow, narrowing, stenosis, stenotic, sten-, stricture, constriction, constricted
thick, thickened, pachy-
thin, slender, thinning, gracile
hard, hardening, scler-
soft, softening, malacia-
flat, flattened, platy-, planus
curved, bowed, bowing, bent, curvature, crooked, clin-
prominent, protruding, protrusion, bulging, bossing, prominence
drooping, droopy, sagging, ptosis
sparse, scanty
cleft, split, bifid, notched, forked, schisis-
fused, fusion, synostosis, joined, syn-, sym-, webbed, ankylosis
extra, supernumerary, accessory, additional, duplication, duplicated
many, multiple, poly-, multi-, numerous
blocked, blockage, obstruction, obstructive, occlusion, atresia
wasting, atrophy, atrophic, degeneration, degenerative, shrinkage, deterioration
scar, scarring, fibrosis
displaced, dislocation, dislocated, ectopic, malposition, misplaced
loose, lax, laxity, hypermobility, hypermobile
fragile, brittle, fragility
uneven, asymmetry, asymmetric, unequal, anis-
irregular, erratic, arrhythmia, irregularity
fast, rapid, racing, quick, accelerated, tachy-
slow, slowed, slowness, brady-
delayed, delay, late, retarded, retardation
early, premature, precocious
frequent, often, recurrent, recurring, repeated, frequency
intermittent, episodic, occasional, periodic, paroxysmal
chronic, persistent, constant, continuous, ongoing, permanent
sudden, acute, abrupt
severe, extreme, intense, terrible, horrible, awful, excruciating, unbearable, serious, major, profound
mild, slight, minor
worse, worsening, aggravated, exacerbation, progressive
change, altered, alteration, changed
partial, incomplete
complete, total
half, hemi-, semi-
unilateral, 1 sided, 1 side
bilateral, both
outer, distal, terminal, external
inner, proximal, internal
middle, medial, mid, mid-, central
front, anterior
rear, posterior
side, lateral
around, peri-
inside, intra-, endo-
between, inter-
under, below, beneath, sub-
above, supra-
false, pseudo-
congenital, inborn, at birth, from birth
hereditary, inherited, familial, heritable, genetic
newborn, neonatal, neonate
infant, infantile, infancy, baby
child, childhood, children, juvenile, pediatric
height, stature
growth, grow, development, developmental
involuntary, uncontrollable, uncontrolled
sensitive, sensitivity, intolerance, intolerant, hypersensitivity
allergy, allergic, hypersensitivity
light, phot-
pressure, tension-, tensive-
drug, medication, medicine, pill, tablet
alcohol, alcoholic, booze
withdrawal, discontinuation
dependence, addiction, addicted, addictive
stroke, cerebrovascular accident
heart attack, myocardial infarction
flu, influenza
`
  .trim()
  .split('\n')
  .map((line) => line.split(', '));
