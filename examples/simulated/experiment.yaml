# yaml-language-server: $schema=../experiment.schema.json
# Simulated claims and phrases. `npm start` writes the claims into data/ and runs this.

labels: [{ path: data/labels.csv }]

sources:
  claims:
    use: claims
    interval: 1 month
    tables:
      - path: data/claims.csv
        patient: patient
        date: date
        codes: [{ system: { column: system }, columns: code }]

embeddings:
  default: { source: claims }
  skipgram:
    source: claims
    trainer: { use: skipgram, loss: hierarchical-softmax, dimensions: 100, epochs: 3 }
  svd:
    source: claims
    trainer: { use: svd, dimensions: 100 }

evaluators:
  groups: { use: group-relatedness, groups: data/groups.csv }
  may-treat: { use: pair-relatedness, pairs: data/may-treat.csv, k: 5 }

normalisers:
  complaints:
    train: { path: phrases/train.csv }
    test: { path: phrases/test.csv }
    terminology: { path: phrases/terminology.csv }
