export interface KnownDisease {
  /** The real ICD-9-CM code. */
  code: string;
  name: string;
  course: 'chronic' | 'acute';
  /** Names, the most used first, with `; ` between them. */
  drugs: string;
  labs: string;
  procedures: string;
  /** Codes of diseases that often come with it. */
  comorbid: string;
}

/** Reads rows of `code | name | course | drugs | labs | procedures | comorbid`. */
function table(rows: string): KnownDisease[] {
  return rows
    .trim()
    .split('\n')
    .map((row) => {
      const [code, name, course, drugs, labs, procedures, comorbid] = row
        .split('|')
        .map((cell) => cell.trim());
      return { code, name, course: course as KnownDisease['course'], drugs, labs, procedures, comorbid };
    });
}

/** Recognisable diseases by group, so that a reader can judge neighbours by eye. Not clinical guidance. */
export const knownGroups: Record<string, KnownDisease[]> = {
  Diabetes: table(`
    250.00 | type 2 diabetes | chronic | metformin; glipizide; sitagliptin; pioglitazone | HbA1c; fasting glucose; urine microalbumin | retinal examination | 401.9; 272.4
    250.01 | type 1 diabetes | chronic | insulin glargine; insulin lispro; glucagon | HbA1c; fasting glucose; C-peptide | retinal examination | 244.9
    250.60 | diabetes with neuropathy | chronic | gabapentin; metformin; insulin glargine | HbA1c; vitamin B12 | nerve conduction study | 585.3`),
  'Blood pressure and lipids': table(`
    401.9 | essential hypertension | chronic | lisinopril; amlodipine; hydrochlorothiazide; losartan | potassium; creatinine | electrocardiogram | 272.4; 414.01
    272.4 | hyperlipidaemia | chronic | atorvastatin; simvastatin; fenofibrate | LDL cholesterol; triglycerides; HDL cholesterol | | 401.9
    272.0 | pure hypercholesterolaemia | chronic | simvastatin; rosuvastatin; ezetimibe | LDL cholesterol; HDL cholesterol | | 414.01`),
  'Heart disease': table(`
    414.01 | coronary atherosclerosis | chronic | clopidogrel; metoprolol; nitroglycerin | LDL cholesterol; troponin | coronary angiography; electrocardiogram | 272.4; 401.9
    428.0 | congestive heart failure | chronic | furosemide; carvedilol; spironolactone | BNP; potassium | echocardiogram | 585.3; 427.31
    427.31 | atrial fibrillation | chronic | warfarin; diltiazem; amiodarone; digoxin | INR; digoxin level | electrocardiogram; cardioversion | 401.9
    410.71 | subendocardial infarction | acute | heparin; clopidogrel; metoprolol | troponin; CK-MB | coronary stent; coronary angiography | 414.01`),
  'Airway disease': table(`
    493.90 | asthma | chronic | albuterol; fluticasone; montelukast | total IgE; eosinophil count | spirometry | 477.9
    496 | chronic airway obstruction | chronic | tiotropium; albuterol; ipratropium | arterial blood gas; alpha-1 antitrypsin | spirometry; chest X-ray | 486; 428.0
    477.9 | allergic rhinitis | chronic | loratadine; fluticasone; cetirizine | total IgE | allergy skin test | 461.9`),
  'Respiratory infections': table(`
    466.0 | acute bronchitis | acute | benzonatate; azithromycin | white cell count | chest X-ray | 493.90
    486 | pneumonia | acute | levofloxacin; azithromycin; ceftriaxone | sputum culture; white cell count; blood culture | chest X-ray | 496
    461.9 | acute sinusitis | acute | amoxicillin; pseudoephedrine | white cell count | nasal endoscopy | 477.9
    034.0 | streptococcal sore throat | acute | penicillin V; amoxicillin | rapid strep test; throat culture | |`),
  'Mood and anxiety': table(`
    311 | depressive disorder | chronic | sertraline; citalopram; bupropion | TSH | psychotherapy | 724.2; 346.90
    300.02 | generalised anxiety disorder | chronic | escitalopram; buspirone; sertraline | TSH | psychotherapy | 530.81
    296.80 | bipolar disorder | chronic | lithium; quetiapine; lamotrigine | lithium level; TSH | psychiatric interview; psychotherapy | 244.9`),
  'Thyroid disease': table(`
    244.9 | hypothyroidism | chronic | levothyroxine; liothyronine | TSH; free T4 | thyroid ultrasound | 272.4
    242.00 | Graves disease | chronic | methimazole; propranolol | TSH; free T4; free T3 | thyroid scan | 427.31
    245.2 | Hashimoto thyroiditis | chronic | levothyroxine | thyroid peroxidase antibody; TSH | thyroid ultrasound | 714.0`),
  'Upper gut disease': table(`
    530.81 | oesophageal reflux | chronic | omeprazole; famotidine; pantoprazole | H. pylori antigen | upper endoscopy | 493.90
    531.90 | gastric ulcer | acute | pantoprazole; sucralfate; clarithromycin | H. pylori antigen; haemoglobin | upper endoscopy | 280.9
    535.50 | gastritis | acute | omeprazole; sucralfate | H. pylori antigen | upper endoscopy | 715.90`),
  'Joint and back disease': table(`
    724.2 | low back pain | acute | cyclobenzaprine; naproxen; tramadol | sedimentation rate | spine X-ray; physiotherapy | 311
    715.90 | osteoarthritis | chronic | meloxicam; celecoxib; naproxen | sedimentation rate | joint injection; knee replacement | 401.9
    714.0 | rheumatoid arthritis | chronic | methotrexate; hydroxychloroquine; etanercept | rheumatoid factor; C-reactive protein; sedimentation rate | joint injection | 280.9
    274.9 | gout | chronic | allopurinol; colchicine; naproxen | uric acid | joint aspiration | 585.3`),
  'Kidney and urinary disease': table(`
    599.0 | urinary tract infection | acute | nitrofurantoin; ciprofloxacin; trimethoprim | urine culture; urinalysis | | 250.00
    585.3 | chronic kidney disease stage 3 | chronic | calcitriol; losartan | creatinine; parathyroid hormone; urinalysis | kidney ultrasound | 401.9; 280.9
    592.0 | kidney stone | acute | tamsulosin; ketorolac | urinalysis; stone analysis | lithotripsy; kidney ultrasound | 274.9`),
  'Headache and seizures': table(`
    346.90 | migraine | chronic | sumatriptan; topiramate; propranolol | | brain MRI | 311
    345.90 | epilepsy | chronic | levetiracetam; phenytoin; lamotrigine; topiramate | phenytoin level | electroencephalogram; brain MRI | 311`),
  Anaemia: table(`
    280.9 | iron deficiency anaemia | chronic | ferrous sulfate; iron sucrose | ferritin; haemoglobin | colonoscopy; transfusion | 531.90
    281.0 | pernicious anaemia | chronic | cyanocobalamin | vitamin B12; haemoglobin | transfusion | 245.2`),
};

/** Ordered at any visit, whatever is wrong. */
export const routineLabs = ['blood count', 'metabolic panel', 'liver panel', 'vitamin D'];
