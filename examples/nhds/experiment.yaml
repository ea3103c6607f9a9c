# yaml-language-server: $schema=../experiment.schema.json
# 151,551 hospital discharges from the National Hospital Discharge Survey of 2010 (CDC/NCHS).
# docs/public-data.md says where to get the files, and how to link them as examples/data.

labels:
  - { path: ../data/ontologies/choi-2016/CMS32_DESC_LONG_DX.txt, system: ICD9CM }

sources:
  discharges:
    use: claims
    minPatients: 5
    tables:
      # There are no dates, so each discharge is one bag.
      - path: ../data/events/nhds-2010/nhds2010.csv.gz
        patient: id
        codes:
          - { system: ICD9CM, columns: 'dx??' }
          - { system: ICD9Proc, columns: 'pc??' }

embeddings:
  default: { source: discharges }
  softmax:
    source: discharges
    trainer: { use: skipgram, loss: hierarchical-softmax, dimensions: 300, window: 20, epochs: 5 }
  negatives:
    source: discharges
    trainer: { use: skipgram, loss: negative-sampling, negatives: 20, dimensions: 300, window: 20, epochs: 5 }
  svd:
    source: discharges
    trainer: { use: svd, dimensions: 300, shift: 1, smoothing: 1 }

evaluators:
  ccs-fine: { use: group-relatedness, groups: ../data/ontologies/ccs-icd9/$dxref 2015.csv }
  ccs-coarse:
    use: group-relatedness
    groups: ../data/ontologies/ccs-icd9/ccs_multi_dx_tool_2015.csv.gz
    level: 2
