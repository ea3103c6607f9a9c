# yaml-language-server: $schema=../experiment.schema.json
# The six embeddings of Choi, Chiu and Sontag (2016), and their Tables 2, 4 and 5.
# README.md says where each file under inputs/ comes from.

labels: [{ path: inputs/umls/MRCONSO.RRF }]

sources:
  journals: { use: text, path: inputs/abstracts.txt, system: CUI }
  notes: { use: graph, path: inputs/graph-of-medicine } # per bin, 7 days
  claims:
    use: claims
    interval: 1 month
    tables:
      - path: inputs/claims.csv
        patient: patient
        date: date
        codes: [{ system: { column: system }, columns: code }]

embeddings:
  mcemj:
    source: journals
    trainer: { use: skipgram, loss: hierarchical-softmax, dimensions: 200, window: 5 }
  claims-ns20:
    source: claims
    trainer: { use: skipgram, loss: negative-sampling, negatives: 20, dimensions: 300, window: 20 }
  claims-hs:
    source: claims
    trainer: { use: skipgram, loss: hierarchical-softmax, dimensions: 300, window: 20 }
  mcemc-ns20: { from: claims-ns20, map: [{ path: inputs/umls }] }
  mcemc-hs: { from: claims-hs, map: [{ path: inputs/umls }] }
  mcecn-sgd-1bil:
    source: notes
    trainer: { use: skipgram, loss: negative-sampling, negatives: 20, dimensions: 300, samples: 1e9 }
  mcecn-sgd-10bil:
    source: notes
    trainer: { use: skipgram, loss: negative-sampling, negatives: 20, dimensions: 300, samples: 1e10 }
  mcecn-svd:
    source: notes
    trainer: { use: svd, dimensions: 300, shift: 10, smoothing: 1, power: 0.5, minPairPatients: 1 }

  # CCS groups ICD-9 codes, so the embeddings of CUIs are carried over to those.
  mcemj-icd9:
    from: mcemj
    map: &to-icd9 [{ path: inputs/umls/MRCONSO.RRF, to: { system: ICD9CM } }]
  mcecn-sgd-1bil-icd9: { from: mcecn-sgd-1bil, map: *to-icd9 }
  mcecn-sgd-10bil-icd9: { from: mcecn-sgd-10bil, map: *to-icd9 }
  mcecn-svd-icd9: { from: mcecn-svd, map: *to-icd9 }

evaluators:
  table-2:
    use: conceptual-similarity
    types: inputs/umls/MRSTY.RRF
    embeddings: [mcemj, mcecn-sgd-1bil]
    only:
      - Pharmacologic Substance
      - Disease or Syndrome
      - Neoplastic Process
      - Clinical Drug
      - Finding
      - Injury or Poisoning
  table-4-may-treat:
    use: pair-relatedness
    pairs: ../data/ontologies/choi-2016/may_treat_cui.txt
    analogies: true
  table-4-may-prevent:
    use: pair-relatedness
    pairs: ../data/ontologies/choi-2016/may_prevent_cui.txt
    analogies: true
  table-5-fine: { use: group-relatedness, groups: ../data/ontologies/ccs-icd9/$dxref 2015.csv }
  table-5-coarse:
    use: group-relatedness
    groups: ../data/ontologies/ccs-icd9/ccs_multi_dx_tool_2015.csv.gz
    level: 2
