import type { OmopConcept } from '@medvec/ontologies';

const standings: Record<string, string> = { S: 'Standard', C: 'Classification', N: 'Non-Standard' };

/** A concept set expression, as ATLAS exports and imports it. The list is whole, so no item brings others. */
export function toConceptSet(concepts: readonly OmopConcept[]) {
  const items = concepts.map((concept) => {
    // Where OMOP's table has nothing, ATLAS has N for "not standard" and V for "valid".
    const [standard, validity] = [concept.standard_concept || 'N', concept.invalid_reason || 'V'];
    return {
      concept: {
        CONCEPT_ID: Number(concept.concept_id),
        CONCEPT_NAME: concept.concept_name,
        STANDARD_CONCEPT: standard,
        STANDARD_CONCEPT_CAPTION: standings[standard] ?? 'Unknown',
        INVALID_REASON: validity,
        INVALID_REASON_CAPTION: validity === 'V' ? 'Valid' : 'Invalid',
        CONCEPT_CODE: concept.concept_code,
        DOMAIN_ID: concept.domain_id,
        VOCABULARY_ID: concept.vocabulary_id,
        CONCEPT_CLASS_ID: concept.concept_class_id,
      },
      isExcluded: false,
      includeDescendants: false,
      includeMapped: false,
    };
  });
  return { items };
}
