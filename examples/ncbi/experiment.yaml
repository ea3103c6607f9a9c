# yaml-language-server: $schema=../experiment.schema.json
# From 793 PubMed abstracts to vectors of the diseases that they name: the NCBI disease corpus, with MEDIC.
# docs/public-data.md says where to get the files, and how to link them as examples/data.

normalisers:
  diseases:
    terminology: { path: ../data/texts/ncbi-disease/medic-2012.tsv.gz }
    train: { path: ../data/texts/ncbi-disease/NCBItrainset_corpus.txt }
    validation: { path: ../data/texts/ncbi-disease/NCBIdevelopset_corpus.txt }
    test: { path: ../data/texts/ncbi-disease/NCBItestset_corpus.txt }

sources:
  abstracts:
    use: text
    # Only the titles and abstracts are read. The concepts are those that the normaliser finds.
    path: ../data/texts/ncbi-disease/NCBI*_corpus.txt
    annotate: diseases
    # These are published articles, and no patient's records.
    minDocuments: 3
    keep: [past, hypothetical, uncertain, someoneElse]

embeddings:
  default: { source: abstracts, trainer: { use: affinity, dimensions: 50 } }

evaluators:
  mentions: { use: mentions }
