import type { LayoutName } from '../options/options.js';
import { fhir } from './fhir/fhir.js';
import type { Layout } from './layout.js';
import { meds } from './meds.js';
import { mimicIii, mimicIv } from './mimic.js';
import { omop } from './omop.js';
import { synpuf } from './synpuf.js';
import { synthea } from './synthea.js';

export const layouts: Record<LayoutName, Layout> = {
  synpuf,
  'mimic-iv': mimicIv,
  'mimic-iii': mimicIii,
  omop,
  meds,
  synthea,
  fhir,
};
