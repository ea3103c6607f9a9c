# yaml-language-server: $schema=../experiment.schema.json
# The six configurations of Choi, Chiu and Sontag (2016), all trained on public office visits (NAMCS, CDC/NCHS).
# docs/public-data.md says where to get the files, and how to link them as examples/data.

labels:
  - { path: ../data/events/namcs-2006-2010/diag_labels.csv, code: DIAG, label: LABEL, system: ICD9CM }
  - { path: ../data/events/namcs-2006-2010/drugid_labels.csv, code: DRUGID, label: LABEL, system: Multum }

sources:
  visits:
    use: claims
    minPatients: 5
    tables:
      - path: ../data/events/namcs-2006-2010/namcs20*.csv.gz
        patient: VISIT_ID
        codes:
          - { system: ICD9CM, columns: 'DIAG?' }
          - { system: Multum, columns: 'DRUGID?' }

embeddings:
  # Visits stand in for abstracts, so this has only the settings of MCEMJ.
  mcemj:
    source: visits
    trainer: { use: skipgram, loss: hierarchical-softmax, dimensions: 200, window: 5 }
  mcemc-ns20:
    source: visits
    trainer: { use: skipgram, loss: negative-sampling, negatives: 20, dimensions: 300, window: 20 }
  mcemc-hs:
    source: visits
    trainer: { use: skipgram, loss: hierarchical-softmax, dimensions: 300, window: 20 }
  # This graph has 361,094 edges, so millions of samples stand in for billions.
  mcecn-sgd-5mil:
    source: visits
    trainer: { use: skipgram, loss: negative-sampling, negatives: 20, dimensions: 100, samples: 5e6 }
  mcecn-sgd-50mil:
    source: visits
    trainer: { use: skipgram, loss: negative-sampling, negatives: 20, dimensions: 100, samples: 5e7 }
  mcecn-svd:
    source: visits
    trainer: { use: svd, dimensions: 300, shift: 10, smoothing: 1, power: 0.5, minPairPatients: 1 }

  mcemj-cuis:
    from: mcemj
    map: &to-cuis
      - path: ../data/ontologies/namcs/drug-to-cui.csv
        from: { column: DRUGID, system: Multum }
        to: { column: CUI, system: CUI }
      - { path: ../data/ontologies/namcs/icd9-to-cui.csv, from: { system: ICD9CM }, to: { system: CUI } }
  mcemc-ns20-cuis: { from: mcemc-ns20, map: *to-cuis }
  mcemc-hs-cuis: { from: mcemc-hs, map: *to-cuis }
  mcecn-sgd-5mil-cuis: { from: mcecn-sgd-5mil, map: *to-cuis }
  mcecn-sgd-50mil-cuis: { from: mcecn-sgd-50mil, map: *to-cuis }
  mcecn-svd-cuis: { from: mcecn-svd, map: *to-cuis }

# Each takes the six embeddings whose keys match its file.
evaluators:
  may-treat:
    use: pair-relatedness
    pairs: ../data/ontologies/choi-2016/may_treat_cui.txt
    analogies: true
  may-prevent:
    use: pair-relatedness
    pairs: ../data/ontologies/choi-2016/may_prevent_cui.txt
    analogies: true
  may-treat-codes: { use: pair-relatedness, pairs: ../data/ontologies/namcs/may-treat.tsv }
  ccs-fine: { use: group-relatedness, groups: ../data/ontologies/ccs-icd9/$dxref 2015.csv }
  ccs-coarse:
    use: group-relatedness
    groups: ../data/ontologies/ccs-icd9/ccs_multi_dx_tool_2015.csv.gz
    level: 2
