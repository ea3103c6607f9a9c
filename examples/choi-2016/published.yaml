# yaml-language-server: $schema=../experiment.schema.json
# The three embeddings that Choi, Chiu and Sontag published, on their may-treat and may-prevent lists.
# README.md says where each file under inputs/ comes from.

embeddings:
  mcemj: { file: inputs/DeVine_etal_200.txt.gz, system: CUI }
  claims: { file: inputs/claims_codes_hs_300.txt.gz }
  notes: { file: inputs/stanford_cuis_svd_300.txt.gz }
  mcemc-hs:
    from: claims
    map:
      - { path: inputs/umls/MRCONSO.RRF, from: { system: ICD9CM } }
      - { path: ../data/ontologies/choi-2016/ingredient_all_ndcs.txt }
  mcecn-svd: { from: notes, map: [{ path: inputs/graph-of-medicine/2b_concept_ID_to_CUI.txt }] }

evaluators:
  may-treat:
    use: pair-relatedness
    pairs: ../data/ontologies/choi-2016/may_treat_cui.txt
    analogies: true
  may-prevent:
    use: pair-relatedness
    pairs: ../data/ontologies/choi-2016/may_prevent_cui.txt
    analogies: true
