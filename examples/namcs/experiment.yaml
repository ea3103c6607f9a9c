# yaml-language-server: $schema=../experiment.schema.json
# 154,421 office visits from the National Ambulatory Medical Care Survey, 2006 to 2010 (CDC/NCHS).
# docs/public-data.md says where to get the files, and how to link them as examples/data.

labels:
  - { path: ../data/ontologies/choi-2016/CMS32_DESC_LONG_DX.txt, system: ICD9CM }
  - { path: ../data/events/namcs-2006-2010/diag_labels.csv, code: DIAG, label: LABEL, system: ICD9CM }
  - { path: ../data/events/namcs-2006-2010/drugid_labels.csv, code: DRUGID, label: LABEL, system: Multum }

sources:
  visits:
    use: claims
    minPatients: 5
    tables:
      # There are no dates, so each visit is one bag.
      - path: ../data/events/namcs-2006-2010/namcs20*.csv.gz
        patient: VISIT_ID
        codes:
          - { system: ICD9CM, columns: 'DIAG?' }
          - { system: Multum, columns: 'DRUGID?' }

embeddings:
  default: { source: visits }
  skipgram:
    source: visits
    trainer: { use: skipgram, loss: hierarchical-softmax, dimensions: 300, window: 20, epochs: 5 }
  # A sweep: svd_shift-1 and svd_shift-10.
  svd:
    source: visits
    trainer: { use: svd, dimensions: 300, shift: [1, 10], smoothing: 1 }

evaluators:
  ccs-fine: { use: group-relatedness, groups: ../data/ontologies/ccs-icd9/$dxref 2015.csv }
  ccs-coarse:
    use: group-relatedness
    groups: ../data/ontologies/ccs-icd9/ccs_multi_dx_tool_2015.csv.gz
    level: 2
  may-treat: { use: pair-relatedness, pairs: ../data/ontologies/namcs/may-treat.tsv }
